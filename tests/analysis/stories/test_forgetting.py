from datetime import timedelta

import pytest

from socialminer.analysis.stories import edits
from socialminer.analysis.stories.forgetting import forget_articles
from socialminer.analysis.stories.models import Checkpoint, StoryRecord
from socialminer.analysis.stories.replay import replay
from socialminer.analysis.topics.models import Topic
from socialminer.corpus.changes import changing
from socialminer.corpus.domains import update_domain
from socialminer.corpus.ingest.removal import delete_articles
from socialminer.mining.stories.checkpoints import load_linker
from socialminer.mining.stories.linker import Linker
from tests.factories import START, add, analyse, record
from tests.story_examples import about, articles_about, chatter, story_of


def delete(domain, articles):
    ids = list(articles.values_list("pk", flat=True))
    with changing(domain) as change:
        change.include_ids(ids)
        forget_articles(domain, ids)
        delete_articles(change, ids)
    analyse(domain)


def test_a_name_whose_words_others_share_outlasts_its_headline(kettles):
    story = story_of(kettles, "recall")
    StoryRecord.objects.filter(story=story).update(given_name="Aria kettle recall")
    delete(kettles, articles_about(kettles, "recall").filter(title__startswith="Aria kettle recall"))
    assert story_of(kettles, "recall").name == "Aria kettle recall"


def test_merged_stories_stay_together_when_the_one_between_them_is_emptied(kettles):
    add(kettles, about("merger", [20] * 6), source="merger.csv")
    analyse(kettles)
    recall, strike, merger = (story_of(kettles, subject) for subject in ("recall", "strike", "merger"))
    edits.merge_stories(strike, recall)
    edits.merge_stories(recall, merger)
    delete(kettles, articles_about(kettles, "recall"))
    assert story_of(kettles, "strike") == story_of(kettles, "merger") == merger
    assert kettles.edits.count() == 2
    assert recall.name not in str([*kettles.stories.values(), *kettles.edits.values(), *StoryRecord.objects.values()])


def test_a_name_taken_from_a_deleted_headline_is_replaced_everywhere(kettles):
    story = story_of(kettles, "recall")
    quoted = articles_about(kettles, "recall").filter(title__startswith="Regulator")
    StoryRecord.objects.filter(story=story).update(given_name=quoted[0].title)
    replay(kettles, (), stories=[story.pk])
    story.refresh_from_db()
    edits.mute_story(story)
    edits.hide_articles(kettles, [quoted.first().pk])
    delete(kettles, quoted)
    renamed = story_of(kettles, "recall")
    assert renamed == story
    assert renamed.name != story.name
    assert {edit.summary for edit in kettles.edits.all()} == {f"Muted “{renamed}”", "Hid a deleted article"}


def test_deleting_the_oldest_days_keeps_later_ids_and_drops_emptied_stories(kettles):
    recall, strike = story_of(kettles, "recall"), story_of(kettles, "strike")
    edits.rename_story(strike, "The strike")
    add(kettles, [record("", 9, text="Mine too", parent=articles_about(kettles, "recall").first().url)], source="r.csv")
    analyse(kettles)
    delete(kettles, kettles.articles.filter(day__lt=START.date().replace(day=7)))
    assert (story_of(kettles, "strike"), story_of(kettles, "strike").name) == (strike, "The strike")
    assert not kettles.stories.filter(pk=recall.pk).exists()


def saved_linkers():
    return [load_linker(bytes(saved.state), saved.profile.settings) for saved in Checkpoint.objects.all()]


def keep_from(domain, day):
    update_domain(domain, retention_days=(domain.today() - START.date()).days - day)
    analyse(domain)


@pytest.fixture
def history(domain):
    late_reply = record("", 20, text="The Leeds factory strike over pay goes on", parent="https://strike0.example/0")
    add(domain, [*about("strike", sorted([*range(40)] * 2)), *about("recall", [1] * 8), late_reply])
    add(domain, chatter(range(40), 1), source="chatter.csv")
    analyse(domain)
    return domain


@pytest.fixture
def walked(history, monkeypatch):
    runs, link = [], Linker.link
    monkeypatch.setattr(Linker, "link", lambda self, run, *rest: runs.append(run) or link(self, run, *rest))
    return runs


def test_retention_links_nothing_again_and_leaves_nothing_in_the_saved_states(history, walked):
    strike, recall = story_of(history, "strike"), story_of(history, "recall")
    before = set(history.articles.values_list("pk", flat=True))
    assert any(recall.pk in linker.remembered() for linker in saved_linkers())
    for day in (2, 3, 7):
        keep_from(history, day)
    expired = before - set(history.articles.values_list("pk", flat=True))
    assert (len(expired), walked) == (29, [])
    assert story_of(history, "strike") == strike
    news = Topic.objects.filter(memberships__article__in=history.articles.exclude(url__contains="chatter"))
    assert set(news.values_list("story", flat=True)) == {strike.pk}
    assert saved_linkers()
    for linker in saved_linkers():
        assert recall.pk not in linker.remembered()
        assert expired.isdisjoint(linker.memory.rows["article"].tolist())

    add(history, [*about("strike", [40] * 8), *about("recall", [40] * 8)], source="next.csv")
    analyse(history)
    assert (len(walked), story_of(history, "strike")) == (3, strike)


def test_a_late_article_is_linked_although_its_run_also_lost_expired_ones(history, walked):
    add(history, about("merger", [4] * 6), source="late.csv")
    keep_from(history, 3)
    assert walked
    assert story_of(history, "merger").articles.count() == 6


def test_an_erasure_drops_only_the_saved_states_that_have_read_the_articles(history):
    earliest = min(Checkpoint.objects.values_list("run_start", flat=True))
    ids = list(history.articles.filter(day=earliest + timedelta(history.window_days)).values_list("pk", flat=True))
    with changing(history):
        forget_articles(history, ids)
    assert list(Checkpoint.objects.values_list("run_start", flat=True)) == [earliest]
