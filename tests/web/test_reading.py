"""Runs, reading lists and the trend graph."""

import pytest
from django.urls import reverse

from socialminer.analysis.topics.models import Topic
from tests.factories import add, analyse, record

RECALL = [
    "Steamy recalls kettles over faulty lids",
    "Kettle recall: Steamy lids may come off",
    "Steamy recall widens as more lids fail",
    "What the Steamy recall means for owners",
]
PRIZE = [
    "Copper teapot wins design prize",
    "Design prize goes to a copper teapot",
    "Jury gives teapot its design prize",
]
LATER = "Regulator closes the Steamy recall"


@pytest.fixture
def topic(domain):
    rows = [record(title, url=f"https://site{n}.example/a") for n, title in enumerate(RECALL + PRIZE)]
    rows += [record("Pasta for beginners", url="https://cook.example/a", links=(rows[3].url,)), record(LATER, day=20)]
    add(domain, rows)
    analyse(domain)
    return Topic.objects.get(run__start="2024-01-02", number=1)


@pytest.fixture
def read(web, domain, topic):
    def titles(**params):
        page = web.get(reverse("topic", args=[domain.slug, topic.run.start, 1]), params).context["page"]
        return [reading.article.title for reading in page]

    return titles


def test_a_run_accounts_for_every_mention(web, domain, topic):
    run = web.get(reverse("topics", args=[domain.slug]), follow=True).context
    sizes = [topic.size for topic, _, _ in run["topics"]]
    assert (sizes, run["remainder"], run["mentions"]) == ([4, 3], 1, 8)
    assert "Pasta for beginners" in web.get(reverse("remainder", args=[domain.slug, run["run"].start])).text


def test_any_day_leads_to_its_run(web, domain, topic):
    assert web.get(reverse("run", args=[domain.slug, "2024-01-03"])).url.endswith("/2024-01-02/")
    assert "is not a date" in web.get(reverse("run", args=[domain.slug, "soon"])).text


def test_the_three_modes(read, topic):
    lids = next(term.word for term in topic.terms if term.word.startswith("lid"))
    assert read()[0] == RECALL[3], "the cited article comes first"
    assert sorted(read()) == sorted(RECALL)
    assert sorted(read(mode="terms", term=lids)) == sorted(RECALL[:3])
    # An article that the method left out of the topic is found again in the whole run.
    topic.memberships.filter(article__title=RECALL[0]).delete()
    assert sorted(read(mode="terms", term=lids)) == sorted(RECALL[1:3])
    assert sorted(read(mode="run", term=lids)) == sorted(RECALL[:3])


@pytest.mark.parametrize(("top", "ticked"), [(3, "abc"), (5, "abcde"), (10, "abcdef")])
def test_terms_are_ticked_by_the_papers_rule(web, domain, topic, top, ticked):
    relevances = zip("abcdefg", (1, 0.9, 0.8, 0.7, 0.6, 0.5, 0.49), strict=True)
    Topic.objects.update(stored_terms=[[word, relevance, [word]] for word, relevance in relevances])
    response = web.get(reverse("topic", args=[domain.slug, topic.run.start, 1]), {"top": top})
    assert "".join(term.word for term in response.context["choice"].terms) == ticked


def test_a_topics_trend_covers_the_whole_period(web, domain, topic):
    word = next(term.word for term in topic.terms if term.word.startswith("recall"))
    response = web.get(reverse("topic-trend", args=[domain.slug, topic.run.start, 1]), {"term": word}, follow=True)
    values = response.context["volume"].chart.series[0].values
    assert (values[0], values[20], len(values)) == (4, 1, 21)


def test_commas_compare_terms_and_a_bad_search_is_explained(web, domain, topic):
    url = reverse("trend", args=[domain.slug])
    lines = web.get(url, {"terms": 'teapot, "recall, steamy", steamy NOT lids'}).context["lines"]
    assert [line.whole.count for line in lines] == [3, 1, 2]
    assert 'class="refusal" role="alert">The query has a problem' in web.get(url, {"terms": "(teapot"}).text


@pytest.mark.parametrize(("days", "before"), [(10, None), (14, 7)])
def test_a_week_is_compared_only_with_a_whole_one(web, domain, days, before):
    add(domain, [record(f"Kettle {day}", day) for day in range(days)])
    (line,) = web.get(reverse("trend", args=[domain.slug]), {"terms": "kettle"}).context["lines"]
    assert (line.last_week.count, line.week_before and line.week_before.count) == (7, before)
