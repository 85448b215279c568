"""Which rows are one article, and which bylines one author. All names and texts are invented."""

import random
from dataclasses import replace
from datetime import date

import pytest

from socialminer.accounts.teams import first_team
from socialminer.corpus.domains import create_domain, set_query
from socialminer.corpus.ingest.identity import number_repeats
from socialminer.corpus.models import Source
from socialminer.corpus.select.selection import Selection
from socialminer.sources.records import DateOrigin
from tests.factories import add, assert_columns_are_current, record

SHOP = "https://shop.example/p/kettle"
ANN = record(text="Lovely kettle works well", author="Ann", url=SHOP, local_id="1")
BOB = record(text="It caught fire and ruined my whole kitchen", author="Bob", url=SHOP, local_id="7", day=35)
PROMOTION = "[This review was collected as part of a promotion.]"
REPORT = "The maker has recalled its kettles after three of them caught fire in the same week, a spokesman said."


def said(domain):
    return sorted((str(one.author or ""), one.lead, one.day) for one in Selection(domain).articles())


def poll(domain, *entries, feed="feed"):
    rows = [record(**{"channel": "blog", "date_origin": DateOrigin.FEED, **entry}) for entry in entries]
    return add(domain, rows, source=feed, kind=Source.FEED, filtered=True)


@pytest.mark.parametrize("reviews", [(ANN, BOB), (BOB, ANN)])
@pytest.mark.parametrize("sources", ["ab", "aa"])
def test_two_peoples_reviews_at_one_address_stay_apart(domain, reviews, sources):
    for review, source in zip(reviews, sources, strict=True):
        assert add(domain, [review], source=source).added == 1
    assert said(domain) == [("Ann", ANN.text, date(2024, 1, 2)), ("Bob", BOB.text, date(2024, 2, 6))]
    assert add(domain, reviews, source="both").duplicates == 2


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ({"text": "Great", "author": "Ann", "published": date(2024, 1, 2)}, {"author": "Bob"}),
        (
            {"title": "Voltra steel kettle, 1.7 litres", "text": "Quiet", "author": "Ann", "rating": 5},
            {"text": "Loud", "author": "Bob"},
        ),
        (
            {"text": f"Love it. {PROMOTION}", "author": "Ann", "rating": 5},
            {"text": f"It leaks. {PROMOTION}", "author": "Bob", "rating": 1},
        ),
        ({"text": "Lovely", "author": "Ann", "rating": 5}, {"title": "Awful", "text": "", "author": "", "day": 60}),
        ({"text": "The lid rattles"}, {"text": "Boils quickly", "day": 20}),
        ({"text": "The lid rattles", "local_id": "1"}, {"text": "Boils quickly", "local_id": "2"}),
        ({"title": "Superb", "author": "Ann"}, {"title": "Broke at once", "author": "Bob"}),
    ],
)
def test_different_texts_at_one_address_are_different_articles(domain, one, other):
    for fields in (one, one | other):
        add(domain, [record(url=SHOP, **fields)])
    assert Selection(domain).count() == 2


@pytest.mark.parametrize(
    "other",
    [
        {"author": "By Ann Lee, Examples Weekly", "text": "Shares fell by a tenth."},
        {"author": "Staff", "text": "Shares fell by a tenth."},
        {"author": "Wire Service", "title": "Recall", "text": f"…{REPORT[20:80]}…", "day": 4},
        {"text": "An entirely new text.", "day": 5},
        {"title": "Another headline altogether", "text": "An entirely new text."},
        {"author": "submitter", "text": ""},
    ],
)
def test_one_article_from_two_vendors_counts_once(domain, other):
    first = {"title": "Kettle maker recalls its newest model", "text": REPORT, "author": "Ann Lee"}
    add(domain, [record(url="https://paper.example/recall", **first)])
    add(domain, [record(url="https://paper.example/recall", **first | other)], source="other vendor")
    assert Selection(domain).count() == 1


def test_a_news_item_is_known_again_without_the_others_at_its_address(domain):
    item = record(text=REPORT, author="Ann Lee", url="https://paper.example/live", channel="news")
    add(domain, [replace(item, url_is_shared=True)])
    assert add(domain, [item], source="overlapping.csv").duplicates == 1


def test_nobodys_name_stands_over_anothers_words(domain):
    url, title = "https://paper.example/recall", "Kettle maker recalls its newest model"
    add(domain, [record(title, url=url, author="submitter"), record(title, 1, url=url, author="Ann Lee", text=REPORT)])
    assert said(domain) == [("Ann Lee", REPORT, date(2024, 1, 2))]


@pytest.mark.parametrize("seed", range(6))
def test_every_review_counts_once_under_its_writers_name_however_it_arrives(db, seed):
    rng = random.Random(seed)
    words = ["lid", "spout", "handle", "filter", "cord", "base", "light", "steam"]
    reviews = [
        {
            "author": f"Writer {n}",
            "text": rng.choice(["Great", " ".join(f"{word}{rng.randrange(999)}" for word in rng.sample(words, 5))]),
            "url": f"{SHOP}/{rng.randrange(3)}",
            "day": n + rng.random() / 2,
        }
        for n in rng.sample(range(40), 14)
    ]
    expected = sorted((one["author"], one["text"], record(**one).published.date()) for one in reviews)
    holders = []
    for name in ("First", "Second"):
        domain = create_domain(first_team(), name)
        waiting = reviews + rng.choices(reviews, k=10)
        rng.shuffle(waiting)
        while waiting:
            part = [waiting.pop() for _ in range(min(len(waiting), rng.randint(1, 4)))]
            rows = [record(**one, local_id=str(n)) for n, one in enumerate(part)]
            add(domain, rows, source=f"export {rng.randrange(4)}")
        assert said(domain) == expected
        assert_columns_are_current()
        holders.append(sorted(domain.articles.exclude(address=None).values_list("author__name", flat=True)))
    assert holders[0] == holders[1]


def test_equal_unsigned_answers_each_count_and_an_overlapping_export_adds_only_the_rest(domain):
    def answers(count):
        return number_repeats([record(text="Too expensive", published=date(2024, 1, 2))] * count)

    assert add(domain, answers(4)).added == 4
    later = add(domain, answers(6), source="later.csv")
    assert (later.added, later.duplicates) == (2, 4)


@pytest.mark.parametrize("fields", [{"author": "Ann"}, {"day": 7 / 86400}, {"text": REPORT * 3}, {"local_id": "1"}])
def test_a_row_that_was_exported_twice_counts_once(domain, fields):
    assert add(domain, number_repeats([record(**{"text": "Too expensive", **fields})] * 2)).added == 1


@pytest.mark.parametrize(
    ("name", "channel", "authors"),
    [
        ("admin", "", 2),
        ("Staff Writer", "news", 2),
        ("John", "", 2),
        ("John Smith", "blog", 2),
        ("john_s", "forum", 2),
        ("Ann Lee", "news", 1),
        ("Ann Lee", "", 1),
        ("@annlee", "bluesky", 1),
        ("A Google user", "review", 0),
    ],
)
def test_a_name_that_anybody_may_take_counts_within_its_outlet(domain, name, channel, authors):
    urls = [f"https://{host}.example/{n}" for host in "ab" for n in (1, 2)]
    add(domain, [record(url, url=url, author=name, channel=channel) for url in urls])
    assert domain.authors.count() == authors


def test_an_entry_keeps_its_article_under_a_new_title_and_address(domain):
    poll(domain, {"title": "Kettles on test", "url": "https://a.example/1", "entry_id": "77"})
    pk = domain.articles.get().pk
    batch = poll(domain, {"title": "Six kettles tested", "url": "https://a.example/six", "entry_id": "77"})
    assert list(domain.articles.values_list("pk", "title", "url")) == [
        (pk, "Six kettles tested", "https://a.example/six")
    ]
    assert (batch.added, batch.changed) == (0, 1)
    assert poll(domain, {"title": "Other", "url": "https://b.example/1", "entry_id": "77"}, feed="other").added == 1


def test_entries_on_one_page_stay_apart_even_once_that_page_is_read(domain):
    notices = [
        {"title": "Service notice", "text": text, "url": "https://a.example/notes", "entry_id": text, "day": day}
        for day, text in enumerate(["Lids are replaced.", "The hotline closes.", "Filters are back."])
    ]
    page = " ".join(notice["text"] for notice in notices)
    for notice in notices:
        poll(domain, notice)
        poll(domain, notice | {"text": page, "from_page": True})
    assert Selection(domain).count() == 3


def test_a_feeds_correction_replaces_what_it_and_others_said(domain):
    set_query(domain, "kopi")
    wrong = {"title": "Kopi fined", "text": "Kopi must pay five million. " * 5, "url": "https://a.example/1"}
    right = wrong | {"title": "Correction: Brewly fined", "text": "It was Brewly.", "day": 3}
    add(domain, [record(**wrong)], source="a service", kind="service", filtered=True)
    for version, mentions in ((wrong, 1), (right, 0), (right, 0), (wrong, 1)):
        poll(domain, version)
        article = domain.articles.get()
        assert (article.title, article.body.text, article.day) == (version["title"], version["text"], date(2024, 1, 2))
        assert Selection(domain).count() == mentions


def test_a_page_adds_to_its_entry_and_outlasts_that_entry_being_listed_again(domain):
    entry = {"title": "Recall", "text": "The maker…", "url": "https://a.example/1"}
    for version in (entry, entry | {"text": REPORT, "from_page": True}, entry | {"entry_id": "1"}):
        assert poll(domain, version).changed == 0
    assert domain.articles.get().body.text == REPORT


@pytest.mark.parametrize("title", ["Talks end at AT & T - Reuters", "Vitamin E - what the trials show"])
def test_a_headline_is_stored_as_its_publisher_wrote_it(domain, title):
    add(domain, [record(title)])
    assert domain.articles.get().title == title
