import random
from datetime import UTC, date, datetime

import pytest
from django.db.models import Count

from socialminer.accounts.teams import first_team
from socialminer.corpus.changes import flag_articles, hide_outlets
from socialminer.corpus.domains import create_domain, set_query, update_domain
from socialminer.corpus.ingest import pipeline as ingest_module
from socialminer.corpus.ingest.pipeline import ingest_together
from socialminer.corpus.ingest.removal import remove_source
from socialminer.corpus.models import Batch, Source, Standing
from socialminer.corpus.select.selection import Selection
from socialminer.sources.records import Citation, DateOrigin, ListedOutlet, Skipped
from tests.factories import add, record


def account(batch):
    return batch.added, batch.duplicates, batch.skipped


def contents(domain):
    """All that a reader can see of a domain, without row ids."""
    rows = []
    for article in domain.articles.exclude(standing=Standing.MERGED):
        cites = sorted(link.target.title for link in article.links_out.filter(kind=0) if link.target)
        related = [str(one) for one in (article.outlet, article.author, article.parent, article.thread)]
        said = (article.title, article.lead, article.url, article.published, article.engagement, article.standing)
        rows.append(repr((said, related, cites)))
    return sorted(rows)


def assert_days_agree(domain):
    mentions = domain.articles.filter(standing=Standing.MENTION).exclude(day=None)
    assert Selection(domain).daily_counts() == dict(mentions.values_list("day").annotate(Count("pk")))


def test_every_row_is_accounted_for(domain):
    rows = [
        record("Kettle boils", url="https://a.example/1"),
        record("Kettle boils", url="http://www.a.example/1/?utm_source=feed"),
        record("No date", published=None),
        Skipped(4, "No title."),
    ]
    batch = add(domain, rows)
    assert (account(batch), batch.read, batch.undated) == ((2, 1, 1), 4, 1)
    assert batch.skipped_rows.get().reason == "No title."
    assert (Selection(domain).count(), Selection(domain).daily_counts()) == (2, {date(2024, 1, 2): 1})


def test_importing_twice_adds_and_changes_nothing(domain):
    rows = [record("One", url="https://a.example/1"), record("Two", local_id="2"), record(text="Three")]
    add(domain, rows)
    revision = domain.revision
    assert account(add(domain, rows)) == (0, 3, 0)
    assert domain.revision == revision
    assert account(add(domain, rows, source="saved again.csv")) == (0, 3, 0)


def test_a_plain_id_counts_only_within_its_file(domain):
    add(domain, [record("Same", local_id="1"), record("Same", local_id="2")])
    add(domain, [record("Other", local_id="1"), record(text="Reply", local_id="9", parent="2")], source="b.csv")
    assert domain.articles.count() == 4
    assert domain.articles.get(lead="Reply").parent is None


@pytest.mark.parametrize(("channel", "articles"), [("review", 2), ("news", 1)])
def test_one_title_on_one_day_is_one_article_only_in_the_news(domain, channel, articles):
    title = "Battery drains fast after the update"
    add(domain, [record(title, site="Example", channel=channel, author=name, text=name) for name in ("Ann", "Bo")])
    assert domain.articles.count() == articles


def test_a_home_page_is_no_identity(domain):
    add(domain, [record(text=f"Withheld {n}", url="https://social.example") for n in range(2)])
    assert domain.articles.count() == 2


def test_comments_that_carry_their_threads_address_stay_apart(domain):
    url = "https://blog.example/post"
    comments = [
        record(text=f"Comment {n}", url=url, url_is_shared=True, local_id=f"c{n}", thread="p") for n in range(2)
    ]
    add(domain, [*comments, record("Post", url=url, local_id="p", thread="p")])
    post = domain.articles.get(title="Post")
    assert (post.is_reply, post.replies.count(), post.thread_replies.count()) == (False, 2, 2)


def test_the_outlets_own_feed_outranks_an_earlier_date(domain):
    url = "https://a.example/1"
    add(domain, [record("Cut sh…", day=0, url=url, author="Ada", engagement=3)])
    add(domain, [record("Cut short", day=1, url=url, date_origin=DateOrigin.FEED, text="All")], source="feed")
    article = domain.articles.get()
    assert (article.title, article.day, article.date_origin) == ("Cut short", date(2024, 1, 3), "feed")
    assert (article.author.name, article.engagement, article.body.text) == ("Ada", 3, "All")
    assert Selection(domain).daily_counts() == {date(2024, 1, 3): 1}
    assert Selection(domain, query="short").count() == 1


def test_a_sighting_that_joins_two_articles_leaves_an_alias(domain):
    add(domain, [record("By address", url="https://a.example/1"), record("By number", vendor_id="v:1")])
    add(domain, [record(text="Reply", vendor_id="v:2", parent="v:1")], source="b")
    add(domain, [record("Both", url="https://a.example/1", vendor_id="v:1")], source="c")
    alias = domain.articles.get(standing=Standing.MERGED)
    assert alias.merged_into.sightings.count() == 3
    assert domain.articles.get(lead="Reply").parent == alias.merged_into
    assert Selection(domain).count() == 2
    assert_days_agree(domain)


def test_a_link_is_connected_when_its_target_arrives(domain):
    add(domain, [record("Citing", url="https://a.example/1", links=("https://b.example/2?utm_medium=x",))])
    assert domain.links.get().target is None
    add(domain, [record("Cited", url="https://b.example/2")], source="later.csv")
    assert domain.links.get().target.title == "Cited"


def test_replies_find_their_opener_from_the_bottom_up(domain):
    for name, parent in (("c", "v:b"), ("b", "v:a"), ("a", "")):
        add(domain, [record(name, vendor_id=f"v:{name}", parent=parent)])
    found = {a.title: (str(a.parent or ""), str(a.thread or "")) for a in domain.articles.all()}
    assert found == {"a": ("", ""), "b": ("a", "a"), "c": ("b", "a")}


@pytest.mark.parametrize("together", [True, False])
def test_a_circle_of_replies_is_cut(domain, together):
    rows = [record("a", vendor_id="v:a", parent="v:b"), record("b", vendor_id="v:b", parent="v:a")]
    for some in [rows] if together else [rows[:1], rows[1:]]:
        add(domain, some)
    assert domain.articles.filter(thread=None, parent=None).count() == 1


def test_collected_articles_count_only_where_they_match(domain):
    set_query(domain, "kettle")
    add(domain, [record("Kettle news", vendor_id="v:1"), record("Toaster news", vendor_id="v:2")], filtered=True)
    add(domain, [record("Imported toaster")], source="other.csv")
    assert Selection(domain).count() == 2
    set_query(domain, "news", reason="Wider")
    assert Selection(domain).count() == 3
    assert [version.text for version in domain.query_versions.order_by("number")] == ["kettle", "news"]
    assert_days_agree(domain)


def test_a_service_is_believed_unless_its_headline_is_excluded(domain):
    set_query(domain, "kettle NOT jobs")
    add(domain, [record(title, matched_by_source=True) for title in ("Maker grows", "Maker cuts jobs")], filtered=True)
    assert [article.title for article in Selection(domain).articles()] == ["Maker grows"]
    set_query(domain, "kettle NOT grows")
    assert [article.title for article in Selection(domain).articles()] == ["Maker cuts jobs"]


def test_hidden_articles_stay_stored_and_stop_counting(domain):
    add(domain, [record(f"Story {n}", url=f"https://{host}.example/{n}") for n, host in enumerate("aab")])
    hide_outlets(domain, [domain.outlets.get(key="a.example").pk])
    add(domain, [record("Later", url="https://a.example/later")])
    assert Selection(domain).count() == 1
    flag_articles(domain, domain.articles.filter(title="Story 2"), hidden=True)
    assert (Selection(domain).daily_counts(), domain.articles.count()) == ({}, 4)


def test_days_follow_the_zone_but_bare_dates_do_not(domain):
    late = datetime(2024, 1, 2, 23, 30, tzinfo=UTC)
    add(domain, [record("Late", published=late), record("Bare", published=date(2024, 1, 2))])
    for zone, expected in (("Asia/Tokyo", {2: 1, 3: 1}), ("America/Los_Angeles", {2: 2})):
        update_domain(domain, time_zone=zone)
        assert {day.day: count for day, count in Selection(domain).daily_counts().items()} == expected


def test_batches_ingested_together_keep_their_own_accounts(domain):
    batches = [Batch.objects.create(source=Source.objects.create(domain=domain, key=key)) for key in "ab"]
    shared = record("Shared", url="https://a.example/1")
    ingest_together([(batches[0], [shared]), (batches[1], [shared, record("Own")])])
    assert [account(batch) for batch in Batch.objects.order_by("pk")] == [(1, 0, 0), (1, 1, 0)]


def test_lists_of_links_name_articles_or_outlets(domain):
    add(domain, [record(name, local_id=name, url=f"https://{name}.example/post") for name in "ab"])
    add(
        domain,
        [ListedOutlet("https://a.example/", local_id="1"), ListedOutlet("https://c.example", "", "2")],
        source="o",
    )
    rows = [Citation("a", "b"), Citation("1", "2"), Citation("b.example", "https://a.example/"), Citation("a", "zz")]
    assert account(add(domain, rows, source="links")) == (3, 0, 1)
    assert account(add(domain, rows, source="links")) == (0, 3, 1)
    assert [(str(link.source), str(link.target)) for link in domain.links.all()] == [("a", "b")]
    listed = {(link.source.key, link.target.key) for link in domain.blogroll_links.all()}
    assert listed == {("a.example", "c.example"), ("b.example", "a.example")}


def random_rows(rng, count):
    rows = []
    for _ in range(count):
        n = rng.randrange(25)
        names = rng.choice([{"url"}, {"vendor_id"}, {"url", "vendor_id"}])
        identity = {"url": f"https://site{n % 4}.example/{n}", "vendor_id": f"v:{n}"}
        rows.append(
            record(
                f"Title {n} {rng.choice('ab')}",
                day=rng.randrange(5),
                text="word " * rng.randrange(3),
                site=rng.choice(["", f"Site {n % 4}"]) if "url" in names else "",
                engagement=rng.choice([None, rng.randrange(9)]),
                links=(f"https://site{(m := rng.randrange(25)) % 4}.example/{m}",),
                parent=f"v:{n // 2}" if n % 3 == 2 and "vendor_id" in names else "",
                date_origin=rng.choice(list(DateOrigin)),
                **{name: identity[name] for name in names},
            )
        )
    return rows


@pytest.mark.parametrize("seed", range(4))
def test_the_order_of_arrival_does_not_matter(db, monkeypatch, seed):
    rng = random.Random(seed)
    rows = random_rows(rng, 70)
    first, second = (create_domain(first_team(), name) for name in ("First", "Second"))
    add(first, rows)
    monkeypatch.setattr(ingest_module, "CHUNK_ROWS", 7)
    batch = add(second, rng.sample(rows, len(rows)))
    assert contents(first) == contents(second)
    assert batch.read == len(rows)
    assert_days_agree(second)


def test_removing_a_source_leaves_what_the_others_said(db):
    kept = [
        record("Shared", day=3, url="https://a.example/1", links=("https://b.example/2",)),
        record("Reply", vendor_id="v:3", parent="v:2"),
        record("Reply to it", vendor_id="v:4", parent="v:3"),
    ]
    undone = [record("Earlier", url="https://a.example/1"), record("Gone", url="https://b.example/2", vendor_id="v:2")]
    clean, mended = (create_domain(first_team(), name) for name in ("Clean", "Mended"))
    add(clean, kept)
    add(mended, kept)
    remove_source(add(mended, undone, source="undone.csv").source)
    assert contents(mended) == contents(clean)
    assert (Selection(mended, query="gone OR earlier").count(), mended.outlets.count()) == (0, 1)
    assert_days_agree(mended)
