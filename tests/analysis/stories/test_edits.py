from datetime import date

import pytest

from socialminer.analysis.stories import edits
from socialminer.analysis.stories.listing import stories_in
from socialminer.analysis.topics.models import Topic
from socialminer.corpus.domains import create_domain, update_domain
from socialminer.corpus.select.selection import Selection
from socialminer.errors import UserError
from tests.factories import add, analyse, record
from tests.story_examples import about, articles_about, chatter, story_of


def analyse_anew(domain):
    add(domain, about("merger", [-9] * 5), source="older.csv")
    update_domain(domain, window_days=6, step_days=3, topic_settings=domain.topic_settings | {"granularity": 2})
    analyse(domain)


def snapshot(domain):
    articles = set(Selection(domain).articles().values_list("pk", "story", "story__name", "story__muted"))
    return articles, set(Topic.objects.values_list("run__start", "number", "story"))


def test_a_name_and_a_mute_survive_a_new_analysis(kettles):
    edits.rename_story(story_of(kettles, "recall"), "  The  Aria affair ")
    edits.mute_story(story_of(kettles, "strike"))
    analyse_anew(kettles)
    assert story_of(kettles, "recall").name == "The Aria affair"
    assert story_of(kettles, "strike") not in [row.story for row in stories_in(Selection(kettles))]


def test_a_merge_takes_later_articles_too(kettles):
    recall, strike = story_of(kettles, "recall"), story_of(kettles, "strike")
    edits.merge_stories(recall, strike)
    add(kettles, about("recall", [14] * 5), source="later.csv")
    analyse_anew(kettles)
    assert story_of(kettles, "recall") == story_of(kettles, "strike") == strike
    assert not Topic.objects.filter(story=recall).exists()


def test_a_split_takes_later_articles_that_match(kettles):
    strike = story_of(kettles, "strike")
    pay = edits.split_story(strike, "Pay dispute", query="pay").target
    add(kettles, about("strike", [11] * 8), source="later.csv")
    analyse_anew(kettles)
    for article in articles_about(kettles, "strike"):
        assert article.story == (pay if "pay" in article.title.lower() else strike)


def test_topics_follow_a_split_by_date(kettles):
    later = edits.split_story(story_of(kettles, "strike"), "Second week", since=date(2024, 1, 8)).target
    assert later.record.story.articles.count() == 8
    assert min(Topic.objects.filter(story=later).values_list("run__start", flat=True)) == date(2024, 1, 8)


def test_a_moved_article_stays_moved_and_takes_its_thread_along(kettles):
    opener, strike = articles_about(kettles, "recall").first(), story_of(kettles, "strike")
    add(kettles, [record("", 4, text="Mine too", url="https://reply.example/1", parent=opener.url)], source="r.csv")
    edits.move_articles(kettles, [articles_about(kettles, "reply").get().pk], strike)
    analyse_anew(kettles)
    opener.refresh_from_db()
    assert opener.story == story_of(kettles, "reply") == strike


def test_a_renamed_story_keeps_its_articles_when_the_machine_no_longer_finds_it(domain):
    add(domain, [*about("recall", [0, 0, 1]), *about("strike", [1] * 8)])
    analyse(domain)
    story = story_of(domain, "recall")
    edits.rename_story(story, "Recall")
    edits.hide_articles(domain, [articles_about(domain, "recall").first().pk])
    analyse(domain)
    assert Selection(domain, story=story.pk).count() == 2


def test_a_stop_word_leaves_terms_and_names_and_the_story_keeps_its_id(kettles):
    story = story_of(kettles, "recall")
    edits.add_stop_words(kettles, "Recall,")
    analyse(kettles)
    assert story_of(kettles, "recall") == story
    assert "recall" not in story_of(kettles, "recall").name.lower()
    assert "recall" not in {term.word for topic in Topic.objects.all() for term in topic.terms}


def test_every_edit_can_be_undone_in_any_order(kettles):
    before = snapshot(kettles)
    recall, strike = story_of(kettles, "recall"), story_of(kettles, "strike")
    first, second, third = articles_about(kettles, "recall")[:3]
    made = [
        lambda: edits.rename_story(strike, "Strike"),
        lambda: edits.merge_stories(recall, strike),
        lambda: edits.split_story(strike, "Burns", query="burn"),
        lambda: edits.move_articles(kettles, [first.pk], None),
        lambda: edits.move_articles(kettles, [second.pk], "Refunds"),
        lambda: edits.mute_story(strike),
        lambda: edits.hide_articles(kettles, [third.pk]),
        lambda: edits.hide_outlet(articles_about(kettles, "strike").first().outlet),
    ]
    done = []
    for make in made:
        state = snapshot(kettles)
        done.append(make())
        assert snapshot(kettles) != state
    done.append(edits.add_stop_words(kettles, "leeds"))
    analyse(kettles)
    for position in (1, 8, 0, 4, 7, 2, 6, 3, 5):
        edits.undo(done[position])
    analyse(kettles)
    assert {row[:2] for row in snapshot(kettles)[0]} == {row[:2] for row in before[0]}
    assert snapshot(kettles)[1] == before[1]
    assert story_of(kettles, "strike").name != "Strike"
    assert not story_of(kettles, "strike").muted


def test_an_article_hidden_twice_stays_hidden_until_both_are_undone(kettles):
    article, total = articles_about(kettles, "recall").first(), Selection(kettles).count()
    first, second = (edits.hide_articles(kettles, [article.pk]) for _ in range(2))
    edits.undo(first)
    assert Selection(kettles).count() == total - 1
    edits.undo(second)
    assert Selection(kettles).count() == total


def test_senseless_edits_are_refused_and_leave_nothing(kettles):
    recall = story_of(kettles, "recall")
    elsewhere = create_domain(kettles.team, "Other")
    stories = kettles.stories.count()
    for attempt in (
        lambda: edits.rename_story(recall, " "),
        lambda: edits.merge_stories(recall, recall),
        lambda: edits.split_story(recall, "All"),
        lambda: edits.split_story(recall, "None", query="zeppelin"),
        lambda: edits.move_articles(elsewhere, [recall.articles.first().pk], "Stolen"),
        lambda: edits.add_stop_words(kettles, "..."),
    ):
        with pytest.raises(UserError):
            attempt()
    assert not kettles.edits.exists()
    assert kettles.stories.count() == stories


def test_a_story_that_loses_most_of_its_articles_is_named_after_those_that_stay(domain):
    gone = [record(f"Brewlux recalls Whistler kettles over scalding lids {n}", 3 + n % 2) for n in range(12)]
    staying = [record(f"Brewlux recalls kettles in Norway {n}", 3 + n % 2) for n in range(4)]
    add(domain, [*chatter(range(8), 2), *gone, *staying])
    analyse(domain)
    story = domain.articles.filter(title__contains="Norway").first().story
    assert "Whistler" in story.name
    edits.hide_articles(domain, list(domain.articles.filter(title__contains="Whistler").values_list("pk", flat=True)))
    analyse(domain)
    story.refresh_from_db()
    assert story.name.startswith("Brewlux recalls kettles in Norway")
