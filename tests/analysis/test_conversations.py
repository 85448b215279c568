"""Studies of stored articles: what is read, who speaks, and when it is done again."""

from dataclasses import replace
from datetime import date, timedelta

import pytest
from django.utils import timezone

from socialminer.accounts.teams import first_team
from socialminer.analysis.conversations import studying, work
from socialminer.analysis.conversations.export import study_json
from socialminer.analysis.conversations.results import latest_study, leaders_of
from socialminer.analysis.conversations.scope import Scope
from socialminer.analysis.conversations.studying import study
from socialminer.analysis.conversations.work import KINDS
from socialminer.corpus.changes import flag_articles
from socialminer.corpus.domains import create_domain
from socialminer.corpus.models import Story
from socialminer.corpus.select import columns
from socialminer.corpus.select.selection import Selection
from socialminer.errors import UserError
from socialminer.jobs.models import Job
from socialminer.jobs.worker import finish
from socialminer.monitoring.models import PollSchedule
from tests.factories import add, record
from tests.forum import SUBJECTS, forum_records

EXPERTS = {f"{subject}_expert" for subject in SUBJECTS}


def work_off():
    assert not finish(list(KINDS), Job.objects.all())


def people(domain, **narrowed):
    return {person.name: person for person in study(Scope(Selection(domain, **narrowed))).people.all()}


def test_the_domain_is_studied_again_only_after_a_change(domain):
    add(domain, forum_records())
    work_off()
    first = domain.studies.get()
    assert {person.name for person in first.people.all()[:3]} == EXPERTS
    work_off()
    assert domain.studies.get().pk == first.pk

    flag_articles(domain, domain.articles.filter(author__name="tea_expert"), hidden=True)
    work_off()
    assert not domain.studies.get().people.filter(name="tea_expert").exists()


def test_a_monitored_domain_is_studied_once_an_interval_unless_somebody_looks(domain):
    PollSchedule.objects.create(domain=domain, paused=True)
    for threads, messages in ((1, 9), (2, 9)):
        add(domain, forum_records(threads), source=f"{threads}.csv")
        work_off()
        assert domain.studies.get().messages == messages
    Job.objects.update(requested_at=timezone.now() - timedelta(hours=1))
    work_off()
    assert domain.studies.get().messages == domain.articles.count()

    add(domain, [record("One more")])
    latest_study(Scope(Selection(domain)))
    work_off()
    assert domain.studies.get().messages == domain.articles.count()


def test_the_order_of_arrival_does_not_matter(domain):
    other = create_domain(first_team(), "Other")
    add(domain, forum_records())
    add(other, forum_records()[::-1])
    one, two = (study_json(study(Scope(Selection(each)))) for each in (domain, other))
    assert one["themes"]
    assert one == two


def test_who_speaks_in_an_unsigned_article(domain):
    blog, forum = "https://blog.example/", "https://forum.example/"
    rows = [
        record("The blog's own post", url=f"{blog}1"),
        record(text="Unsigned comment", url=f"{blog}1/c", thread=f"{blog}1"),
        record(text="Signed comment", url=f"{blog}1/d", thread=f"{blog}1", author="Ann"),
    ]
    for n, author in enumerate(["Ann", "Bob", "[deleted]"]):
        rows += [record(f"Question {n}", url=f"{forum}{n}", author=author), record(thread=f"{forum}{n}", author="Cy")]
    add(domain, rows)
    found = people(domain)
    assert set(found) == {"blog.example", "Ann", "Bob", "Cy"}
    assert (found["blog.example"].messages, found["blog.example"].replies_received) == (1, 2)


@pytest.mark.parametrize(("channel", "cited"), [("blog", 2), ("news", 1)])
def test_which_citations_count(domain, channel, cited):
    target = "https://one.example/a"
    citing = [("one", "Ann"), ("one", "Bob"), ("one", ""), ("two", "Cy")]
    rows = [
        record(f"On that {n}", 1, url=f"https://{host}.example/{n}", author=author, links=(target,), channel=channel)
        for n, (host, author) in enumerate(citing)
    ]
    add(domain, [record("First", url=target, author="Ann", channel=channel), *rows])
    assert people(domain)["Ann"].citations_received == cited


def test_a_selection_brings_its_replies_and_credits_those_whom_it_answers(domain):
    add(
        domain,
        [
            record("Descaling", local_id="1", author="Ann"),
            record(text="Try vinegar", day=1, local_id="2", thread="1", author="Bob"),
            record(text="That worked", day=9, local_id="3", thread="1", parent="2", author="Cy"),
            record("Unrelated", local_id="4", author="Dee"),
        ],
    )
    found = people(domain, query="vinegar")
    assert {name: (p.messages, p.replies_received) for name, p in found.items()} == {
        "Ann": (0, 1),
        "Bob": (1, 1),
        "Cy": (1, 0),
    }
    assert set(people(domain, query="descaling", end=date(2024, 1, 5))) == {"Ann", "Bob"}


def test_a_community_is_factorised_alone(domain):
    add(domain, forum_records())
    whole = Scope(Selection(domain))
    community = next(c for c in study(whole).communities.all() if c.terms[0]["name"] in SUBJECTS["chess"])
    alone = study(whole.but(community=community.threads[-1]))
    assert (alone.community_name, alone.messages) == (community.name, community.messages)
    assert {person.name.split("_")[0] for person in alone.people.all()} == {"chess", "traveller"}


def test_a_story_is_studied_again_when_its_articles_change(domain):
    add(domain, forum_records(4))
    story = Story.objects.create(domain=domain, name="Tea")
    scope = Scope(Selection(domain, story=story.pk))
    for count, ids in enumerate((["m0"], ["m0", "m3"]), 1):
        domain.articles.filter(external_id__in=ids).update(story=story)
        columns.rebuild(domain.pk)
        latest_study(scope)
        work_off()
        assert latest_study(scope).messages == 3 * count


def test_old_studies_are_forgotten_and_can_be_made_again(domain, monkeypatch):
    monkeypatch.setattr(work, "MOST_STUDIES", 2)
    add(domain, forum_records(2))
    scopes = [Scope(Selection(domain, query=word)) for word in ("oolong", "saddle", "gambit")]
    for scope in [*scopes, scopes[0]]:
        assert latest_study(scope) is None
        work_off()
    kept = {Scope(Selection(domain)).key, scopes[0].key, scopes[2].key}
    assert set(domain.studies.values_list("key", flat=True)) == kept


def test_past_the_limit_the_newest_are_read_and_the_rest_counted(domain, monkeypatch):
    monkeypatch.setattr(studying, "MOST_MESSAGES", 6)
    add(domain, forum_records(2))
    found = study(Scope(Selection(domain)))
    assert (found.messages, found.left_out) == (6, 12)
    assert all(not person.name.startswith(("tea", "bikes")) for person in found.people.all())


def test_leaders_leave_out_own_accounts(domain):
    add(domain, [replace(row, engagement=1) for row in forum_records()])
    domain.authors.filter(name="tea_expert").update(own=True)
    leaders = leaders_of(Selection(domain), experts=2)
    assert [theme.tensor for theme in leaders.themes] == ["replies"] * 3
    assert {expert.person.name for expert in leaders.experts} == EXPERTS - {"tea_expert"}
    expert = leaders.experts[0]
    assert expert.reason == "Wrote 20 messages, 20 on a theme; drew 20 replies from 7 people; engagement 20."
    assert [article.author.name for article in expert.best] == [expert.person.name] * 3


@pytest.mark.parametrize("params", [{"rank": "0"}, {"rank": "101"}, {"rank": "x"}, {"method": "x"}, {"community": "-"}])
def test_a_bad_scope_is_refused(domain, params):
    with pytest.raises(UserError):
        Scope.from_params(domain, params)
