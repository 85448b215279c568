"""What an analyst decided outlives a new analysis, and undoing it puts back what was there."""

import pytest

from socialminer.analysis.stories import edits
from socialminer.analysis.stories.models import StoryRecord
from socialminer.analysis.stories.naming import give_names, names_under
from socialminer.corpus.domains import create_domain, update_domain
from socialminer.corpus.ingest.removal import remove_source
from socialminer.corpus.select import index
from socialminer.errors import UserError
from tests.factories import add, analyse
from tests.story_examples import about, articles_about, chatter, story_of


def names(domain):
    return {subject: articles_about(domain, subject).first().story.name for subject in ("recall", "strike")}


def rows():
    return [*chatter(range(12), 2), *about("recall", [2] * 8 + [3] * 8), *about("strike", sorted([*range(12)] * 2))]


@pytest.fixture
def kettles(domain):
    add(domain, rows())
    analyse(domain)
    return domain


def test_undoing_stop_words_brings_back_the_names_that_they_drove_out(kettles):
    # As with a story that was named when it was young: a new analysis would not think of this name.
    StoryRecord.objects.filter(story=story_of(kettles, "recall")).update(given_name="Aria burn scare")
    first = names(kettles) | {"recall": "Aria burn scare"}
    aria = edits.add_stop_words(kettles, "Aria, Leeds")
    analyse(kettles)
    second = names(kettles)
    assert second["recall"] != first["recall"]
    another = edits.add_stop_words(kettles, second["recall"].split()[-1])
    analyse(kettles)
    assert names(kettles)["recall"] != second["recall"]

    for edit, expected in ((another, second), (aria, first)):
        edits.undo(edit)
        analyse(kettles)
        assert names(kettles) == expected


def test_an_earlier_name_does_not_return_to_a_story_that_now_holds_other_articles(kettles):
    recall = story_of(kettles, "recall")
    give_names({recall.pk: "Burns"}, ["aria"])
    own, others = (set(articles_about(kettles, one).values_list("pk", flat=True)) for one in ("recall", "strike"))
    assert names_under([], {recall.pk: own}) == {recall.pk: recall.name}
    assert names_under([], {recall.pk: others}) == {}


def test_a_story_born_under_stop_words_gets_its_natural_name_without_them(kettles):
    other = create_domain(kettles.team, "Other kettles")
    edit = edits.add_stop_words(other, "Aria, Leeds")
    add(other, rows())
    analyse(other)
    assert names(other) != names(kettles)
    edits.undo(edit)
    analyse(other)
    assert names(other) == names(kettles)


def test_undoing_a_split_returns_all_its_articles_though_the_analysis_has_moved_on(kettles):
    strike = story_of(kettles, "strike")
    split = edits.split_story(strike, "Late", since=articles_about(kettles, "strike").last().day)
    taken = set(split.articles.values_list("pk", flat=True))
    # The articles now tell of the other story, so the linker would put them there.
    kettles.articles.filter(pk__in=taken).update(title="Aria kettle recall widens after burn reports")
    index.refresh(taken)
    add(kettles, about("recall", [4, 5, 6, 7, 8, 9, 10, 11, 11, 11]), source="more.csv")
    analyse(kettles)
    edits.undo(split)
    assert set(kettles.articles.filter(pk__in=taken).values_list("story", flat=True)) == {strike.pk}
    assert not edits.left_after(split)


def reimport(domain):
    remove_source(domain.sources.get())
    analyse(domain)
    add(domain, rows())


@pytest.mark.parametrize(
    "change",
    [
        reimport,
        lambda domain: update_domain(domain, window_days=8, step_days=4),
        lambda domain: update_domain(domain, time_zone="Pacific/Auckland"),
        lambda domain: edits.add_stop_words(domain, "Aria, Leeds"),
    ],
)
def test_names_mutes_and_splits_outlive(kettles, change):
    edits.rename_story(story_of(kettles, "recall"), "The Aria affair")
    edits.mute_story(story_of(kettles, "recall"))
    pay = edits.split_story(story_of(kettles, "strike"), "Pay", query="pay").target
    taken = set(pay.articles.values_list("url", flat=True))
    change(kettles)
    analyse(kettles)
    assert (story_of(kettles, "recall").name, story_of(kettles, "recall").muted) == ("The Aria affair", True)
    assert set(pay.articles.values_list("url", flat=True)) == taken


def test_an_edit_that_would_change_nothing_is_refused_and_not_stored(kettles):
    recall, strike = story_of(kettles, "recall"), story_of(kettles, "strike")
    article = articles_about(kettles, "strike").first()
    merge = edits.merge_stories(story_of(kettles, "recall"), strike)
    for attempt in (
        lambda: edits.rename_story(strike, f" {strike.name} "),
        lambda: edits.rename_story(recall, "Gone"),
        lambda: edits.mute_story(recall),
        lambda: edits.merge_stories(strike, recall),
        lambda: edits.split_story(recall, "Burns", query="burn"),
        lambda: edits.move_articles(kettles, [article.pk], recall),
    ):
        with pytest.raises(UserError, match=r"already|has been merged into"):
            attempt()
    assert list(kettles.edits.all()) == [merge]
    edits.undo(merge)
    with pytest.raises(UserError, match="undone already"):
        edits.undo(merge)


def test_an_undo_says_what_a_later_edit_keeps(kettles):
    first, second = (edits.rename_story(story_of(kettles, "recall"), name) for name in ("One", "Two"))
    edits.undo(first)
    assert edits.left_after(first) == "A later edit still names it “Two”."
    edits.undo(second)
    assert edits.left_after(second) == ""
