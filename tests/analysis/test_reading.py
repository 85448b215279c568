import random

import pytest
from django.core.paginator import Paginator
from django.db.models import F, FloatField, Max
from django.db.models.functions import Sqrt

from socialminer.analysis.topics.models import Topic, TopicMembership
from socialminer.analysis.topics.reading_lists import (
    CANDIDATE_COLUMNS,
    candidate,
    reading_list,
    reading_list_of,
    reading_orders,
    terms_query,
)
from socialminer.corpus.select.selection import Selection
from socialminer.mining.reading_order import reading_order
from socialminer.mining.topics.choice import choose_terms
from tests.factories import add, analyse, record
from tests.mining.topics.headlines import LONE, RECALL, STRIKE

CITED = RECALL[4]
STRAY = "Warehouse fire closes motorway for hours"


@pytest.fixture
def recall(domain):
    rows = [record(title, 1, url=f"https://blog{n}.example/a") for n, title in enumerate([*RECALL, *STRIKE, *LONE[1:]])]
    rows += [
        record(LONE[0], 1, url="https://food.example/a", links=("https://blog4.example/a",)),
        record(f"{RECALL[0]} | Wire Daily", 0, url="https://wire.example/a"),
        record(STRAY, 1, url="https://roads.example/a"),
    ]
    add(domain, rows)
    analyse(domain)
    return Topic.objects.get(run__start="2024-01-02", number=1)


def titles(readings):
    return [reading.article.title for reading in readings]


def test_a_topics_list_has_the_cited_article_first_and_copies_once(domain, recall):
    readings = reading_list(domain, recall)
    assert (len(readings), readings.total) == (6, 7)
    assert (titles(readings)[0], readings[:1][0].reason) == (CITED, "Cited by 1 article.")
    assert [(len(one.copies), one.article) for one in readings if one.is_earliest] == [(1, readings.earliest)]
    assert readings.earliest.url == "https://wire.example/a"


def test_terms_narrow_the_topic_or_search_the_whole_run(domain, recall):
    within = titles(reading_list(domain, recall, "fire"))
    assert CITED not in within
    assert titles(reading_list(domain, recall, "fire", whole_run=True)) == [*within, STRAY]
    assert len(reading_list(domain, recall, terms_query(choose_terms(recall.terms, 3)), whole_run=True)) == 6


def test_a_page_costs_two_queries(domain, recall, django_assert_num_queries):
    readings = reading_list(domain, recall)
    with django_assert_num_queries(2):
        assert len([one.article.outlet.name for one in Paginator(readings, 4).page(2)]) == 2


def test_reports_and_stories_get_the_order_that_the_page_shows(domain, recall):
    shown = [one.article.pk for one in reading_list(domain, recall)]
    everything = Selection(domain).articles()
    candidates = {pk: candidate(pk, values) for pk, *values in everything.values_list("pk", *CANDIDATE_COLUMNS)}
    assert [pick.candidate.id for pick in reading_orders(recall.run, candidates)[recall.pk].picks] == shown
    of_any = reading_list_of(Selection(domain, query="brewmatic"))
    assert sorted(one.article.pk for one in of_any) == sorted(shown)
    assert of_any.basis == reading_list(domain, recall).basis


@pytest.mark.parametrize("seed", range(4))
def test_the_head_of_a_long_list_is_that_of_the_whole_order(domain, seed):
    chance = random.Random(seed)
    words = " ".join(LONE).split()[:25]
    stems = [" ".join(chance.sample(words, 9)) for _ in range(12 if seed % 2 else 150)]
    rows = [
        record(
            f"{chance.choice(stems)} {chance.choice(words)}" if number % 9 else "Thanks",
            chance.randrange(3),
            url=f"https://site{number}.example/a",
            links=(f"https://site{chance.randrange(300)}.example/a",) if seed > 1 and number % 5 == 0 else (),
            engagement=chance.choice([None, 0, chance.randrange(500)]),
        )
        for number in range(300)
    ]
    add(domain, rows)
    analyse(domain)
    weighed = Max(F("fit") * Sqrt("topic__size", output_field=FloatField()))
    fits = dict(TopicMembership.objects.values_list("article").annotate(best=weighed))
    stored = domain.articles.values_list("pk", *CANDIDATE_COLUMNS)
    whole = reading_order(candidate(pk, values)._replace(fit=fits.get(pk, 0)) for pk, *values in stored)
    expected = [(pick.candidate.id, pick.copies, pick.reason) for pick in whole.picks]
    for part in (slice(1), slice(15), slice(15, 30), slice(100, 115), slice(None)):
        readings = reading_list_of(Selection(domain))
        assert [(one.article.pk, one.copies, one.reason) for one in readings[part]] == expected[part]
        assert (len(readings), readings.basis) == (len(expected), whole.basis)
