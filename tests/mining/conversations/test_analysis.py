"""What the whole analysis finds in invented conversations."""

import json
from dataclasses import asdict, replace
from datetime import date, timedelta

import numpy as np
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from pydantic import ValidationError

from benchmarks.conversations.simulated import WORDS, document, exchanging, keywords_found, posting
from socialminer.mining.conversations.analysis import analyse_conversations
from socialminer.mining.conversations.describe import find_bridges
from socialminer.mining.conversations.discussion import read_discussion
from socialminer.mining.conversations.tuning import Tuning
from socialminer.mining.conversations.types import METHODS, Bridge, Message, Settings
from tests.forum import FIRST_DAY, SUBJECTS, forum, say


def names(entries):
    return [entry.name for entry in entries]


def analyse(messages, **chosen):
    return analyse_conversations(messages, Settings(**chosen))


def subject_of(group):
    return next(subject for subject, words in SUBJECTS.items() if group.terms[0].name in words)


@pytest.mark.parametrize("simulate", [posting, lambda seed: posting(seed, others=50), exchanging])
def test_the_default_finds_the_simulated_experts_and_their_number(simulate):
    simulation = simulate(7)
    found = analyse(simulation.messages)
    assert len(found.themes) == 5
    assert simulation.found([names(theme.authors) for theme in found.themes]) == 1
    assert keywords_found([names(theme.terms) for theme in found.themes]) == 1
    experts = set().union(*simulation.experts)
    assert {person.person for person in found.people[: len(experts)]} == experts
    assert all(theme.voices == pytest.approx(len(simulation.experts[0]), abs=0.9) for theme in found.themes)


def test_themes_say_who_to_whom_and_when():
    found = analyse(forum())
    assert not found.caveat
    for tensor in ("posts", "replies"):
        assert sorted(subject_of(theme) for theme in found.themes if theme.tensor == tensor) == sorted(SUBJECTS)
    for theme in (theme for theme in found.themes if theme.tensor == "replies"):
        subject = subject_of(theme)
        assert theme.authors[0].name == f"{subject}_expert"
        assert all(name.startswith(subject) for name in names(theme.recipients[:3]))
        assert (date.fromisoformat(theme.days[0].name) - FIRST_DAY).days // 20 == list(SUBJECTS).index(subject)
    assert {person.person for person in found.people[:3]} == {f"{subject}_expert" for subject in SUBJECTS}
    assert found == analyse(forum())


@pytest.mark.parametrize("rank", [None, 3])
def test_communities_and_their_connector(rank):
    messages = forum()
    found = analyse(messages, rank=rank)
    assert len(found.communities) == 3
    for community in found.communities:
        assert {messages[key].person.split("_")[0] for key in community.threads} == {subject_of(community)}
    assert [(bridge.people, names(bridge.connectors)) for bridge in found.bridges] == [(1, ["traveller"])] * 3


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("rank", [1, 7])
def test_a_given_rank_is_kept(method, rank):
    found = analyse(forum(), method=method, rank=rank)
    assert [theme.tensor for theme in found.themes] == ["posts"] * rank + ["replies"] * rank
    assert len(found.communities) == rank or method == "classic"  # A factor may be no thread's closest.


def test_classic_finds_the_subjects_and_queries_their_threads():
    messages = forum()
    found = analyse(messages, method="classic", rank=6)
    assert {subject_of(theme) for theme in found.themes} == set(SUBJECTS)
    pure = [len({messages[key].person.split("_")[0] for key in c.threads}) == 1 for c in found.communities]
    assert sum(pure) >= len(pure) - 1 >= 2


@pytest.mark.parametrize("rank", [None, 5])
def test_a_prolific_poster_of_nothing_in_particular_leads_nothing(rank):
    simulation, generator = posting(3), np.random.default_rng(0)
    flood = [
        Message(1000 + n, "loud", text=document(generator, None), day=date(2007, 2, 1 + n % 28)) for n in range(400)
    ]
    found = analyse(simulation.messages + flood, rank=rank)
    assert simulation.found([names(theme.authors) for theme in found.themes]) == 1
    assert "loud" not in [person.person for person in found.people[:5]]


@pytest.mark.parametrize("habit", ["replies", "posts", "copies", "answers itself"])
def test_a_prolific_off_topic_poster_does_not_win(habit):
    messages, generator = forum(), np.random.default_rng(0)
    openers = [message for message in messages if message.thread is None]
    first = len(messages)
    for n in range(300):
        opener = openers[n % len(openers)]
        text = opener.text if habit == "copies" else say(generator, WORDS[:12])
        thread = {"replies": opener.key, "answers itself": first if n else None}.get(habit)
        messages.append(Message(len(messages), "loud", "loud", text=text, day=opener.day, thread=thread))
    found = analyse(messages, rank=3)
    assert {person.person for person in found.people[:3]} == {f"{subject}_expert" for subject in SUBJECTS}
    assert "loud" not in [theme.authors[0].name for theme in found.themes]


def test_a_passing_subject_of_the_same_few_people_is_found():
    generator, messages = np.random.default_rng(0), []
    for n in range(300):
        words = SUBJECTS["tea"] if 20 <= n // 5 < 26 else []
        messages.append(Message(n, f"p{n % 5}", text=say(generator, words), day=FIRST_DAY + timedelta(n // 5)))
    [theme] = analyse(messages).themes
    assert subject_of(theme) == "tea"
    assert {(date.fromisoformat(day) - FIRST_DAY).days for day in names(theme.days[:6])} == set(range(20, 26))


def test_unknown_writers_are_nobody():
    found = analyse([replace(m, person="", name="") if "expert" in m.person else m for m in forum()])
    listed = [name for theme in found.themes for name in names(theme.authors + theme.recipients)]
    assert listed
    assert all(name and "expert" not in name for name in listed + [person.person for person in found.people])


@pytest.mark.parametrize(
    ("change", "caveat"),
    [
        (lambda m: replace(m, person=f"p{m.key}"), "post only once"),
        (lambda m: replace(m, title="", text=" ".join(m.text.split()[:5])), "too short"),
        (lambda m: replace(m, title="", text=" ".join(WORDS[:30])), "No theme stands out"),
    ],
)
def test_where_the_method_fails_the_most_engaged_with_are_listed(change, caveat):
    messages = [change(message) for message in forum()]
    messages[4] = replace(messages[4], engagement=500)
    found = analyse(messages)
    assert caveat in found.caveat
    assert not found.themes
    assert found.people[0].person == messages[4].person


def test_bare_headlines_are_ranked_by_pickups_or_else_by_originals():
    ran = [("wire", 1), ("echo", 1), ("echo", 1), ("daily", 1), ("wire", 1), ("daily", 2), ("daily", 3), ("echo", 2)]
    ran.append(("echo", 3))
    messages = [Message(n, who, who, f"Headline {text}", copy_key=text) for n, (who, text) in enumerate(ran)]
    found = analyse(messages)
    ranked = [(one.person, one.pickups, one.originals) for one in found.people]
    assert (found.ranked_by, ranked) == ("pickups", [("daily", 2, 2), ("wire", 1, 1), ("echo", 0, 0)])
    found = analyse([messages[0], *messages[5:7]])
    assert (found.ranked_by, [one.person for one in found.people]) == ("originals", ["daily", "wire"])


@st.composite
def scraps(draw):
    messages = []
    for key in range(draw(st.integers(0, 14))):
        anywhere = st.none() | st.integers(0, 15)
        person = draw(st.sampled_from(["", "ann", "bob", "cy"]))
        text = " ".join(draw(st.lists(st.sampled_from(["tea", "pot", "lid", "the", "7", "Ann"]), max_size=3)))
        messages.append(
            Message(
                key,
                person,
                person,
                text=f"{text} " * draw(st.sampled_from([1, 12])),
                day=draw(st.none() | st.dates()),
                thread=draw(anywhere),
                parent=draw(anywhere),
                cites=tuple(draw(st.lists(st.integers(0, 15), max_size=1))),
                engagement=draw(st.integers(-1, 2**63)),
                outside=draw(st.integers(0, 9)) == 9,
            )
        )
    return messages


@settings(max_examples=120, derandomize=True, deadline=None, phases=[Phase.generate])
@given(scraps(), st.sampled_from(METHODS), st.sampled_from([None, 1, 2, 20]))
@pytest.mark.filterwarnings("error")
def test_any_scrap_gives_finite_findings_about_known_people(messages, method, rank):
    found = analyse(messages, method=method, rank=rank)
    json.dumps(asdict(found), allow_nan=False)
    assert found.themes or found.caveat
    listed = {person.person for person in found.people}
    assert "" not in listed
    assert {name for theme in found.themes for name in names(theme.authors + theme.recipients)} <= listed
    assert all(len(person.received) == person.replies_received + person.citations_received for person in found.people)


@pytest.mark.parametrize(
    ("method", "hurried"),
    [("classic", Tuning(classic={"iterations": 2})), ("default", Tuning(themes={"word_rounds": 1, "rounds": 1}))],
)
def test_a_fit_that_does_not_settle_says_so(method, hurried, caplog):
    assert analyse(forum(), method=method, rank=3).themes
    assert not caplog.text
    assert analyse_conversations(forum(), Settings(method, 3), tuning=hurried).themes
    assert "the factors of the replies did not settle" in caplog.text


@pytest.mark.parametrize(
    "wrong", [{"themes": {"alike": 1.5}}, {"classic": {"iterations": 0}}, {"communities": {"neighbors": 5}}]
)
def test_tuning_that_makes_no_sense_is_refused(wrong):
    with pytest.raises(ValidationError):
        Tuning(**wrong)


def test_bridges_come_by_the_people_shared_and_then_by_their_communities():
    threads = {"ann": (0, 3), "bo": (1, 2, 2), "cy": (1, 1, 2, 2), "di": (0, 1), "ed": (3,)}
    written = [(person, thread) for person, own in threads.items() for thread in own]
    openers = [Message(n, text="kettle") for n in range(4)]
    replies = [Message(4 + n, person, text="kettle", thread=thread) for n, (person, thread) in enumerate(written)]
    assert find_bridges(read_discussion(openers + replies), np.arange(4)) == [
        Bridge(1, 2, 2, [("cy", 2), ("bo", 1)]),
        Bridge(0, 1, 1, [("di", 1)]),
        Bridge(0, 3, 1, [("ann", 1)]),
    ]
