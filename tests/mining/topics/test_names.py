from dataclasses import replace

import pytest

from socialminer.inference.static import encode_words
from socialminer.mining.topics.detect import describe_groups
from socialminer.mining.topics.types import Document, TopicSettings
from tests.mining.topics.headlines import LONE, RECALL, documents


def name_of(titles, background=LONE, language="en", **settings):
    window = documents([*titles, *background], language=language)
    return describe_groups(window, [range(len(titles))], TopicSettings(**settings), encode_words)[0].name


def test_a_name_is_the_headline_that_says_what_the_members_share():
    assert name_of(RECALL) == "Brewmatic recalls kettles over fire risk"


@pytest.mark.parametrize(
    ("title", "name"),
    [
        ("UPDATE 2-Brewmatic recalls kettles | Kitchen Weekly", "Brewmatic recalls kettles"),
        ("Report: Brewmatic recalls 'Whistler' kettles", "Brewmatic recalls Whistler kettles"),
        ("Brewmatic recalls kettles after owners complain of ...", "Brewmatic recalls kettles"),
        ("Brewmatic (NYSE: BRW) recalls kettles", "Brewmatic recalls kettles"),
        (
            "Big steel Brewmatic kettle lids keep scalding tea lovers, angry shop owners tell safety panel",
            "Big steel Brewmatic kettle lids keep scalding tea lovers",
        ),
        (
            "Big steel Brewmatic kettle lids keep scalding tea lovers shop owners tell safety panel",
            "Big steel Brewmatic kettle lids keep scalding tea lovers…",
        ),
        ("iKettle costs $40, up 15%", "iKettle costs $40, up 15%"),
        ("Does St. Louis need Brewmatic?", "Does St. Louis need Brewmatic?"),
        (
            "Brewmatic recalls its steel kettles, saying that a fault in the lid has scalded several of their owners.",
            "Brewmatic recalls its steel kettles",
        ),
    ],
)
def test_a_name_has_clean_edges(title, name):
    assert name_of([title] * 3) == name


def test_title_case_is_lowered_only_when_every_word_is_known():
    title = "Brewmatic Recalls Kettles In Norway"
    known = ["Shops pull kettles in Norway", "Carmaker recalls vans"]
    assert name_of([title], known) == "Brewmatic recalls kettles in Norway"
    assert name_of([title], known[1:]) == title


def test_a_shared_phrase_names_headlines_that_differ_in_the_rest():
    firms = ["Alder Mills", "Birch Foods", "Cedar Bank", "Dogwood Air", "Elm Motors", "Fir Media", "Gum Labs"] * 3
    titles = [f"{firm} Unit{n} quarterly earnings call transcript" for n, firm in enumerate(firms)]
    assert name_of(titles) == "Quarterly earnings call transcript"


@pytest.mark.parametrize("label", ["Larkwheel", "March 2024", "2024"])
def test_a_keyword_a_date_or_a_number_is_no_name(label):
    name = name_of([f"{label}: {title}" for title in LONE[:4]], keywords=("larkwheel",))
    assert len(name.split()) > 2


def test_an_outlet_is_no_name():
    window = [Document(f"Kitchen Weekly: {title}", outlet="Kitchen Weekly") for title in LONE[:4]]
    assert describe_groups(window, [range(4)], TopicSettings(), encode_words)[0].name in LONE


def test_groups_that_say_the_same_get_different_names():
    names = [
        topic.name
        for topic in describe_groups(documents([RECALL[0]] * 4), [[0], [1], [2], [3]], TopicSettings(), encode_words)
    ]
    assert len(set(names)) == 4


def test_french_keeps_its_elision():
    assert (
        name_of(["Football : l'Algérie se qualifie pour la finale"], [], "fr") == "L'Algérie se qualifie pour la finale"
    )


def test_a_post_is_named_without_its_handles_and_its_row_of_hashtags():
    post = "@ann @bob Brewmatic recalls kettles #fail #kitchen #tea via @wire"
    assert name_of([post] * 3) == "Brewmatic recalls kettles"


def test_a_group_that_no_phrase_sums_up_is_named_by_its_terms():
    words = ["flash floods", "rains", "rivers"]
    titles = [f"{title} amid {words[n % 3]}" for n, title in enumerate([*LONE, *RECALL[:1]])]
    assert set(name_of(titles, []).lower().split(", ")) == set(words)


def test_a_compound_is_not_cut_and_an_acronym_keeps_its_case():
    title = "Best - performing ev makers"
    assert name_of([title], ["Tax credit for EV buyers", "Cheap EV arrives"]) == "Best - performing EV makers"


def name_over_months(titles):
    spaced = [replace(one, moment=n * 20 * 86_400.0) for n, one in enumerate(documents(titles))]
    return describe_groups([*spaced, *documents(LONE)], [range(len(titles))], TopicSettings(), encode_words)[0].name


VARIED = ["{} is down", "Why I left {}", "{} hiring mistakes", "A guide to {}", "{} at ten", "Life without {}"]


@pytest.mark.parametrize("subject", ["Zorblat", "Quillon Valley", "Internet of Kettles"])
def test_a_subject_is_not_named_after_one_of_its_headlines(subject):
    assert name_over_months([title.format(subject) for title in VARIED]) == subject


def test_a_subject_is_followed_by_its_frequent_aspects_but_not_by_its_ticker():
    titles = [title.format("Zorblat (ZBT)") for title in VARIED * 2]
    titles = [f"{title} for {word}" for title, word in zip(titles, "abcdefghijkl", strict=True)]
    titles += [f"{one} Zorblat drivers {other}" for one, other in [("Angry", "march"), ("Ex", "sue"), ("Paid", "vote")]]
    titles += [f"{word} and Zorblat" for word in ("Taxes", "Pigeons", "Bridges")]
    assert name_over_months(titles) == "Zorblat: drivers"


def test_a_syndicated_report_names_the_group_that_it_fills():
    outliers = ["Brewmatic boss is letting the firm wither", "The Brewmatic boss cannot explain why the firm withers"]
    assert name_of([RECALL[0]] * 9 + outliers) == name_of([RECALL[0]])


def test_a_series_is_not_named_after_the_boilerplate_that_opens_each_issue():
    lead = "Hello and welcome to another issue of This Week in Tea, a weekly summary of its progress and community."
    issues = [Document(f"This Week in Tea {n}", f"{lead} {LONE[n % len(LONE)]}", moment=n * 604_800) for n in range(30)]
    (topic,) = describe_groups([*issues, *documents(LONE)], [range(30)], TopicSettings(), encode_words)
    assert topic.name.casefold().removeprefix("this ") == "week in tea"
