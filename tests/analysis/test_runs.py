import random
from datetime import date, timedelta

from hypothesis import given, settings
from hypothesis import strategies as st

from socialminer.analysis.stories.work import LINK
from socialminer.analysis.topics.runs import runs_of
from socialminer.analysis.topics.work import FIT, PUBLISH
from socialminer.corpus.changes import flag_articles
from socialminer.corpus.domains import create_domain, set_query, update_domain
from socialminer.corpus.select.selection import Selection
from socialminer.jobs.models import Job
from socialminer.jobs.worker import drain, plan
from socialminer.mining.windows import EPOCH, Windows
from tests.factories import add, analyse, record

SUBJECTS = (
    "Copper kettle recalled over faulty handle",
    "Tea prices climb after Kenya drought",
    "Museum opens toaster wing",
)
TAILS = ("today", "says report", "in detail", "explained", "once more", "at last")


def headlines(day=0):
    return [
        record(f"{subject} {tail}", day=day, local_id=f"{subject[0]}{tail}") for subject in SUBJECTS for tail in TAILS
    ]


def runs(domain):
    return list(runs_of(Selection(domain)))


def topics(domain):
    return [
        (run.start, topic.name, topic.stored_terms, [m.article.title for m in topic.memberships.order_by("position")])
        for run in runs(domain)
        for topic in run.topics.all()
    ]


@settings(derandomize=True, max_examples=200)
@given(st.dates(date(1960, 1, 1), date(2040, 1, 1)), st.integers(1, 10), st.integers(0, 20))
def test_a_day_is_in_exactly_the_windows_that_span_it(day, step, extra):
    windows = Windows(step + extra, step)
    holding = windows.holding(day)
    around = range(holding[0] - 2, holding[-1] + 3)
    assert [n for n in around if windows.start(n) <= day <= windows.end(n)] == list(holding)
    assert (windows.start(holding[0]) - EPOCH) % timedelta(step) == timedelta(0)


def test_every_window_with_an_article_gets_a_run(domain):
    add(domain, [*headlines(), record("Alone", day=40), record("Undated", published=None)])
    analyse(domain)
    found = [(str(run.start), run.size, run.topics.count()) for run in runs(domain)]
    assert found == [("2023-12-31", 18, 3), ("2024-01-02", 18, 3), ("2024-02-09", 1, 0), ("2024-02-11", 1, 0)]


def test_the_same_articles_give_the_same_topics_in_any_order(domain):
    rows = headlines() + headlines(day=3)
    other = create_domain(domain.team, "Shuffled")
    add(domain, rows)
    analyse(domain)
    shuffled = random.Random(1).sample(rows, len(rows))
    for part in (shuffled[:20], shuffled[20:]):
        add(other, part)
        analyse(other)
    assert topics(domain) == topics(other) != []


def test_a_late_article_redoes_only_the_runs_that_hold_its_day(domain):
    add(domain, [row for day in (0, 2, 4, 6) for row in headlines(day)])
    analyse(domain)
    before = {run.start: run.fitted_revision for run in runs(domain)}
    add(domain, [record(SUBJECTS[0], day=2)])
    analyse(domain)
    redone = [str(run.start) for run in runs(domain) if run.fitted_revision != before[run.start]]
    assert redone == ["2024-01-02", "2024-01-04"]


def test_new_settings_are_built_beside_the_old_and_then_swapped_in(domain):
    add(domain, headlines())
    analyse(domain)
    update_domain(domain, window_days=7, step_days=7)
    plan()
    drain([FIT], Job.objects.all())
    assert {(run.end - run.start).days for run in runs(domain)} == {3}
    analyse(domain)
    assert [(run.end - run.start).days for run in runs(domain)] == [6]
    assert domain.profiles.count() == 1


def test_a_window_whose_articles_are_hidden_has_no_run(domain):
    add(domain, headlines())
    analyse(domain)
    flag_articles(domain, domain.articles.all(), hidden=True)
    analyse(domain)
    assert runs(domain) == []


def test_replies_in_a_held_thread_form_no_topic(domain):
    replies = [record(f"Re: {SUBJECTS[0]} {tail}", local_id=tail, thread="opener") for tail in TAILS]
    add(domain, [record("Open thread", local_id="opener"), *replies])
    analyse(domain)
    assert [(run.size, run.topics.count()) for run in runs(domain)] == [(7, 0), (7, 0)]


def test_a_run_that_was_linked_during_a_passing_change_is_linked_again(domain):
    add(domain, headlines())
    plan()
    drain([FIT, PUBLISH], Job.objects.all())
    plan()
    passing = domain.articles.filter(title__endswith="today")
    flag_articles(domain, passing, hidden=True)
    assert drain([LINK], Job.objects.all())
    flag_articles(domain, passing, hidden=False)
    analyse(domain)
    assert not domain.articles.filter(story=None).exists()


def test_an_article_has_a_story_only_while_it_is_on_the_query(domain):
    add(domain, headlines(), filtered=True)
    for query, in_stories in (("kettle OR tea", 12), ("kettle", 6), ("kettle OR tea", 12)):
        set_query(domain, query)
        analyse(domain)
        assert domain.articles.exclude(story=None).count() == in_stories
