"""Fills an empty store with invented work. It runs only at the commit that README.md names."""

import csv
import io
import itertools
from datetime import UTC, date, datetime, timedelta
from pathlib import Path

from socialminer.accounts.models import Membership, Role, User
from socialminer.accounts.owner import create_owner, owner_token
from socialminer.accounts.teams import first_team
from socialminer.accounts.tokens import create_token
from socialminer.alerts.models import MailServer, Routine, Target
from socialminer.alerts.schedules import save_routine
from socialminer.alerts.watching import set_watch
from socialminer.analysis.stories import edits
from socialminer.analysis.tone.corrections import judge
from socialminer.analysis.volume.notes import pin_note
from socialminer.corpus.annotations import marks
from socialminer.corpus.annotations.searches import save_search
from socialminer.corpus.brands import brands_of, save_rival
from socialminer.corpus.domains import create_domain, set_query
from socialminer.corpus.ingest.imports import start_import
from socialminer.corpus.select.selection import Selection
from socialminer.jobs.kinds import all_kinds
from socialminer.jobs.worker import work_off
from socialminer.monitoring.now import collect_now
from socialminer.monitoring.subscriptions import add_feeds
from socialminer.operations.erasure import erase
from socialminer.reports import layouts
from socialminer.reports.frozen.freezing import freeze
from socialminer.reports.frozen.sharing import share
from tests.fakes.blogs import Blog, ago
from tests.reports.examples import picture
from tests.story_examples import SUBJECTS, chatter

HERE = Path(__file__).parent


def write(name, header, rows):
    with (HERE / name).open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header.split(), *rows])


def settle():
    assert not work_off(domain.pk, [kind for kind in all_kinds().values() if kind.optional])
    domain.refresh_from_db()


def upload(name, **options):
    start_import(domain, io.BytesIO((HERE / name).read_bytes()), name, **options)
    settle()


def ids(*own_ids):
    return [domain.articles.get(external_id=one).pk for one in own_ids]


def story(own_id):
    return domain.articles.get(external_id=own_id).story


news = [
    [f"{subject}{n}", title, f"https://{subject}{n}.example/a", f"2024-02-{first + n // 4:02}T09:00:00Z", ""]
    for (subject, titles), first in zip(SUBJECTS.items(), (6, 14, 22), strict=True)
    for n, title in enumerate(one if "Brewlux" in one else f"Brewlux: {one}" for one in titles)
]
news += [
    [f"chatter{n}", one.title, one.url, one.published.isoformat(), ""]
    for n, one in enumerate(chatter(range(30, 59), 1))
]
news += [
    ["both", "Steamco beats Brewlux in a boiling test", "https://tests.example/1", "2024-02-10T09:00:00Z", "Ida Vane"],
    ["spam", "Win a Brewlux today", "https://spam.example/1", "2024-02-11T09:00:00Z", ""],
    ["own", "Brewlux opens a showroom", "https://brewlux.example/1", "2024-02-12T09:00:00Z", "Press Desk"],
    ["private", "My Brewlux and my quuxmalady", "https://diary.example/1", "2024-02-13T09:00:00Z", "Erin Gone"],
]
news += [
    [f"admin-{blog}{n}", f"Brewlux {blog} diary {n}", f"https://{blog}.example/{n}", f"2024-02-0{n}T12:00:00Z", "admin"]
    for blog, n in itertools.product(("tea", "cocoa", "broth"), (1, 2))
]
write("news.csv", "id title url published author", news)
write(
    "reviews.csv",
    "id text author published",
    [
        ["r1", "Lovely kettle, works well", "Ann", "2024-02-03 10:00:00"],
        ["r2", "The lid broke in a week", "Bob", "2024-02-04 11:00:00"],
        ["r3", "Too expensive", "Cy", "2024-02-05 12:00:00"],
        ["r4", "Quiet and quick", "Di", ""],
    ],
)
write(
    "steamco.csv",
    "id title url published",
    [
        ["s1", "Steamco launches a glass kettle", "https://rival.example/1", "2024-02-08T09:00:00Z"],
        ["s2", "Steamco profits fall", "https://rival.example/2", "2024-02-20T09:00:00Z"],
    ],
)

ada = create_owner(owner_token(), "ada", "an invented password")
team = first_team()
vic = User.objects.create_user("vic", password="another invented password")
Membership.objects.create(user=vic, team=team, role=Role.VIEWER)
print("Token:", create_token(ada.memberships.get(), "Notebook", may_write=True))

domain = create_domain(team, "Kettles", query="Brewlux", by=ada, time_zone="Europe/Berlin")
rival = save_rival(domain, "Steamco", "Steamco")
for name in ("news.csv", "reviews.csv", "reviews.csv"):
    upload(name)
upload("steamco.csv", filtered=True)
set_query(domain, "Brewlux NOT giveaway", reason="Leave out the lotteries", by=ada)
with Blog(name="Kitchen Notes") as blog:
    blog.publish("descaling", "Descaling a Brewlux", published=ago(days=10), comments=[("Hal", "Vinegar works.", None)])
    blog.publish("cords", "Brewlux cords are short", published=ago(days=9), author="admin")
    add_feeds(domain, [blog.feed_url])
    assert not collect_now(domain)
settle()

fed = [domain.articles.get(title="Descaling a Brewlux").pk]
marks.add_note(ids("r2"), "Ask support about this lid", ada)
marks.add_note(ids("admin-cocoa1"), "A loyal blogger", ada)
marks.add_note(fed, "Good for the newsletter", ada)
marks.set_starred([*ids("r1", "recall0"), *fed])
marks.add_tag(domain, ids("r2", "r3"), "Complaint")
marks.set_read(ids("r1", "r2", "strike0"), ada)
february = Selection(domain, date(2024, 2, 1), date(2024, 2, 29))
burns = save_search(february.but(query="burn*"), "Burn reports")
save_search(Selection(domain, query="union"), "Labour", tagging=True)
settle()
marks.remove_tag(domain, ids("strike7"), "Labour")
domain.milestones.create(day=date(2024, 2, 12), name="Showroom opening")
domain.outlets.filter(host="brewlux.example").update(own=True)
domain.authors.filter(name="Ida Vane").update(own=True)

own_key, rival_key = (brand.key for brand in brands_of(domain))
judge(domain, own_key, ids("both", "chatter3"), "negative", ada)
judge(domain, own_key, ids("r3"), "positive", ada)
judge(domain, rival_key, ids("both", "s2"), "positive", ada)

edits.rename_story(story("recall0"), "The handle affair", ada)
edits.split_story(story("strike0"), "Pay dispute", query="pay", by=ada)
edits.mute_story(story("merger1"), ada)
edits.move_articles(domain, ids("chatter5"), story("recall0"), ada)
edits.move_articles(domain, ids("chatter6"), "Odds and ends", ada)
edits.merge_stories(story("chatter6"), story("recall0"), ada)
edits.hide_articles(domain, ids("chatter7"), ada)
edits.hide_outlet(domain.outlets.get(host="spam.example"), ada)
edits.add_stop_words(domain, "diary", ada)
pin_note(domain, date(2024, 2, 6), "Recall announced at noon", ada)
settle()

layout = layouts.create_layout(february, "For the board")
sections = ["summary", "volume", "stories", "voice", "sentiment", "quotes", "outlets", "method"]
logo = layouts.Upload("logo.png", picture())
layouts.update_layout(layout, title=layout.title, sections=sections, accent="#112233", second="#445566", logo=logo)
layouts.write_findings(layout, february, "volume", "The recall drove the month.\nThe strike mattered less.")
link = share(freeze(february, layout, by=ada), by=ada)
link.expires_at = datetime(2099, 1, 1, tzinfo=UTC)
link.save()
print("Share link:", link.token)

erase(domain.authors.get(name="Erin Gone"))
routine = Routine(domain=domain, layout=layout, addresses=["board@client.example"])
save_routine(routine)
Routine.objects.update(done_until=routine.done_until - timedelta(days=40))
settle()
assert routine.dispatches.get().state == "draft"

# Last, so that nothing is sent.
save_routine(Routine(domain=domain, cadence="daily", addresses=["desk@agency.example"]))
MailServer.objects.create(pk=1, host="mail.agency.example", sender="miner@agency.example", password="invented")
target = Target.objects.create(team=team, name="War room", url="json://hooks.agency.example/x", service="JSON")
set_watch(domain, [target], [burns], addresses=["alerts@agency.example"], silenced=["source"])
