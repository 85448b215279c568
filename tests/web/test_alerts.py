import asyncio
import email
import email.policy
import json
from datetime import UTC, date, datetime, timedelta

import pytest
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult
from django.urls import reverse
from django.utils import timezone

from socialminer.accounts.models import Role
from socialminer.alerts import work
from socialminer.alerts.calendar import due_period, next_sending
from socialminer.alerts.delivering import RETRY_AFTER
from socialminer.alerts.models import Delivery, Dispatch, MailServer, Schedule, Target
from socialminer.alerts.watching import FAILURES_IN_A_ROW
from socialminer.corpus.annotations.searches import save_search
from socialminer.corpus.brands import remove_rival, save_rival
from socialminer.corpus.domains import set_query, update_domain
from socialminer.corpus.select.selection import Selection
from socialminer.jobs.models import Job
from socialminer.monitoring.models import Track
from socialminer.monitoring.subscriptions import add_feeds
from socialminer.reports.layouts import create_layout
from tests.factories import add, analyse, record
from tests.fakes.server import Reply, Server
from tests.servers import free_port

FILLER = ("Parsnips", "Violins", "Glaciers", "Ledgers", "Orchards", "Lanterns", "Harbours")
RECALL = "Copper kettle recalled over faulty handle <!channel>"


class Inbox(list):
    delay = 0  # Seconds between taking a message and confirming it.

    async def handle_DATA(self, server, session, envelope):
        self.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
        await asyncio.sleep(self.delay)
        return "250 OK"


@pytest.fixture
def inbox(db):
    def check(server, session, envelope, mechanism, login):
        return AuthResult(success=login.password == b"open sesame", handled=False)

    received, port = Inbox(), free_port()
    server = Controller(received, hostname="127.0.0.1", port=port, authenticator=check, auth_require_tls=False)
    server.start()
    MailServer.objects.create(pk=1, host="127.0.0.1", port=port, security="none", sender="miner@agency.example")
    yield received
    server.stop()


def ago(domain, days):
    return domain.today() - timedelta(days=days)


def usual_days(domain, days=range(2, 30), **fields):
    return [record(f"{FILLER[(d + n) % 7]} {d}{n}", published=ago(domain, d), **fields) for d in days for n in range(2)]


def surge(domain, days_ago=1, count=20, start=0):
    day = ago(domain, days_ago)
    return [
        record(f"{RECALL} {n}", published=day, url=f"https://n{n}.example/{day}") for n in range(start, start + count)
    ]


def settle(domain):
    analyse(domain, work.KINDS)
    Job.objects.filter(kind=work.WATCH.name).delete()  # As if a quarter of an hour had passed.
    analyse(domain, work.KINDS)


def watch(web, domain, **chosen):
    assert web.post(reverse("alerts", args=[domain.slug]), chosen).status_code == 302


def test_a_peak_and_its_story_alert_once_by_mail_and_webhook(web, domain, inbox):
    with Server() as hook:
        address = hook.add("/hook/s3cret", Reply()).replace("http", "json")
        web.post(reverse("targets"), {"name": "Desk", "team": domain.team_id, "url": address})
        assert "s3cret" not in web.get(reverse("targets")).text
        recipients = {"addresses": "Ann Lee <ann@agency.example>", "targets": Target.objects.get().pk}
        watch(web, domain, kinds=["peak", "story"], **recipients)
        add(domain, usual_days(domain) + surge(domain))
        settle(domain)
        add(domain, surge(domain, days_ago=0) + surge(domain, start=20), source="more.csv")
        settle(domain)

    assert sorted(domain.alerts.values_list("kind", flat=True)) == ["peak", "story"]
    [peak] = [mail for mail in inbox if "Peak" in mail["Subject"]]
    assert (len(inbox), peak["To"]) == (2, "ann@agency.example")
    assert "times the usual" in peak.get_body(["plain"]).get_content()
    assert "<!channel>" not in peak.get_body(["html"]).get_content()
    assert sorted(json.loads(sent.body)["title"] for sent in hook.requests) == sorted(
        m["Subject"].strip() for m in inbox
    )
    for alert in domain.alerts.all():
        assert web.get(reverse("alert", args=[domain.slug, alert.pk]), follow=True).status_code == 200


def test_importing_history_raises_nothing(web, domain):
    search = save_search(Selection(domain, query="kettle"), "Kettles")
    watch(web, domain, kinds=["peak", "story", "sentiment"], searches=search.pk)
    add(domain, usual_days(domain, range(60)) + surge(domain, 10) + surge(domain, 20))
    settle(domain)
    assert not domain.alerts.exists()


def test_a_saved_search_reports_each_new_match_once(web, domain):
    add(domain, surge(domain, count=2))
    watch(web, domain, searches=save_search(Selection(domain, query="kettle"), "Recalls").pk)
    for start, count in ((2, 3), (5, 1)):
        add(domain, [*surge(domain, count=count, start=start), record("Toaster", published=ago(domain, 0))])
        settle(domain)
    assert [alert.title for alert in domain.alerts.all()] == ["Recalls: 1 new match", "Recalls: 3 new matches"]
    assert Selection.from_params(domain, domain.alerts.last().params).count() == 3


def test_a_search_for_a_removed_rival_says_so_once_and_silences_nothing(web, domain):
    set_query(domain, "kettle")
    rival = save_rival(domain, "Crumbly", "toaster")
    watch(web, domain, kinds=["peak"], searches=save_search(Selection(domain, brand=str(rival.pk)), "Toasters").pk)
    remove_rival(rival)
    for rows in (usual_days(domain), surge(domain)):
        add(domain, rows)
        settle(domain)
    assert [alert.title for alert in domain.alerts.filter(kind="search")] == ["Toasters can no longer be watched"]
    assert domain.alerts.filter(kind="peak").exists()


@pytest.mark.parametrize(
    ("label", "count", "alerts"),
    [("negative", 30, ["Sentiment has turned negative"]), ("negative", 29, []), ("neutral", 30, [])],
)
def test_a_turn_in_sentiment_takes_enough_rated_articles_for_a_share(web, domain, label, count, alerts):
    watch(web, domain, kinds=["sentiment"])
    lately = [record(f"Remark {n}", published=ago(domain, 1), sentiment=label) for n in range(count)]
    add(domain, usual_days(domain, range(3, 30), sentiment="neutral") + lately)
    settle(domain)
    assert [alert.title for alert in domain.alerts.all()] == alerts


def test_sources_that_keep_failing_share_an_alert_until_they_recover(domain):
    add_feeds(domain, [f"http://127.0.0.1:{free_port()}/{n}" for n in range(2)])
    later = timezone.now() + timedelta(hours=1)
    for status, failures, expected in (("failed", 1, 0), ("failed", FAILURES_IN_A_ROW, 1), ("failed", 9, 1),
                                       ("complete", 0, 1), ("failed", FAILURES_IN_A_ROW, 2)):  # fmt: skip
        Track.objects.update(status=status, failures=failures, due_at=later)
        settle(domain)
        assert domain.alerts.count() == expected
    assert domain.alerts.first().title == "2 sources cannot be read"


def test_a_failed_delivery_is_shown_retried_given_up_and_can_be_sent_again(web, domain, inbox):
    MailServer.objects.update(username="miner", password="wrong")
    watch(web, domain, addresses="ann@agency.example", searches=save_search(Selection(domain), "All").pk)
    add(domain, surge(domain, count=1))
    for _ in range(len(RETRY_AFTER) + 1):
        Delivery.objects.update(due_at=timezone.now())
        analyse(domain, work.KINDS)
        assert "refused the user name or password" in web.get(reverse("alerts", args=[domain.slug])).text
    delivery = Delivery.objects.get()
    assert (delivery.due_at, inbox) == (None, [])
    MailServer.objects.update(password="open sesame")
    web.post(reverse("resend", args=[domain.slug, delivery.pk]))
    analyse(domain, work.KINDS)
    assert [mail["Message-ID"] for mail in inbox] == [f"<{delivery.message_id}@socialminer>"]


def test_mail_is_set_up_with_a_test_and_its_password_stays_with_its_server(web, client_as, inbox):
    fields = {"host": "127.0.0.1", "port": MailServer.objects.get().port, "security": "none", "username": "miner"}
    fields |= {"sender": "miner@agency.example", "test": ""}
    assert "refused the user name" in web.post(reverse("mail"), fields | {"password": "wrong"}, follow=True).text
    web.post(reverse("mail"), fields | {"password": "open sesame"})
    web.post(reverse("mail"), fields)
    assert [mail["To"] for mail in inbox] == ["miner@agency.example"] * 2
    assert "sesame" not in web.get(reverse("mail")).text
    assert "Enter the password" in web.post(reverse("mail"), fields | {"port": free_port()}).text
    assert {client_as(Role.OWNER).get(reverse(name)).status_code for name in ("mail", "targets")} == {403}


@pytest.mark.parametrize(
    ("cadence", "now", "start", "end"),
    [
        ("daily", "2024-03-04T22:59", "03-03", "03-03"),
        ("daily", "2024-03-04T23:00", "03-04", "03-04"),
        ("weekly", "2024-03-03T22:59", "02-19", "02-25"),
        ("weekly", "2024-03-03T23:00", "02-26", "03-03"),
        ("monthly", "2024-02-29T22:59", "01-01", "01-31"),
        ("monthly", "2024-02-29T23:00", "02-01", "02-29"),
    ],
)
def test_a_schedule_is_due_at_its_hour_in_the_domains_zone(domain, cadence, now, start, end):
    update_domain(domain, time_zone="Asia/Tokyo")
    schedule, now = Schedule(domain=domain, cadence=cadence, hour=8), datetime.fromisoformat(now).replace(tzinfo=UTC)
    period = due_period(schedule, now)
    assert (str(period.start), str(period.end)) == (f"2024-{start}", f"2024-{end}")
    schedule.done_until = period.end
    assert next_sending(schedule) > now
    assert due_period(schedule, next_sending(schedule)).start == period.end + timedelta(days=1)


def add_schedule(web, domain, **fields):
    sent = {"hour": 0, "attachment": "pdf", "addresses": "ann@client.example; bo@client.example", **fields}
    assert web.post(reverse("schedule-new", args=[domain.slug]), sent).status_code == 302
    analyse(domain, [work.PREPARE])
    assert not Dispatch.objects.exists()
    Schedule.objects.update(done_until=date(2020, 1, 1))  # As after years of downtime.
    settle(domain)


def test_a_digest_goes_out_once_with_yesterdays_stories(web, domain, inbox):
    add(domain, usual_days(domain) + surge(domain))
    add_schedule(web, domain, cadence="daily", needs_approval="on")
    assert [mail["To"] for mail in inbox] == ["ann@client.example", "bo@client.example"]
    text = inbox[0].get_body(["plain"]).get_content()
    assert all(part in text for part in ("had 20 mentions; a usual", "STORIES\r\nCopper kettle", "https://n"))


@pytest.mark.parametrize("needs_approval", [True, False])
def test_a_report_waits_for_approval_unless_set_otherwise(web, domain, inbox, needs_approval):
    add(domain, usual_days(domain))
    add_schedule(web, domain, cadence="weekly", **({"needs_approval": "on"} if needs_approval else {}))
    dispatch = Dispatch.objects.get()
    assert (dispatch.start.weekday(), dispatch.report.count) == (
        0,
        Selection(domain, dispatch.start, dispatch.end).count(),
    )
    if needs_approval:
        assert (inbox, domain.alerts.get().kind) == ([], "draft")
        assert "Approve and send" in web.get(reverse("schedules", args=[domain.slug])).text
        for _ in range(2):
            web.post(reverse("draft", args=[domain.slug, dispatch.pk]))
        settle(domain)
    assert [[part.get_content()[:5] for part in mail.iter_attachments()] for mail in inbox] == [[b"%PDF-"]] * 2


def test_a_report_on_a_removed_rival_is_announced_as_not_sent(web, domain, inbox):
    set_query(domain, "kettle")
    rival = save_rival(domain, "Crumbly", "toaster")
    layout = create_layout(Selection(domain, brand=str(rival.pk)), "Toasters")
    remove_rival(rival)
    add_schedule(web, domain, cadence="weekly", layout=layout.pk)
    assert (inbox, [alert.title for alert in domain.alerts.all()]) == ([], ["Not sent: Toasters"])
