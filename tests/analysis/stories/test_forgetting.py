from socialminer.analysis.stories import edits
from socialminer.analysis.stories.forgetting import forget_articles
from socialminer.analysis.stories.models import Checkpoint
from socialminer.corpus.bulk import delete_rows
from socialminer.corpus.changes import changing
from socialminer.corpus.models import Article
from tests.factories import START, add, analyse, record
from tests.story_examples import articles_about, story_of


def delete(domain, articles):
    ids = list(articles.values_list("pk", flat=True))
    with changing(domain) as change:
        change.include_ids(ids)
        forget_articles(domain, ids)
        assert not Checkpoint.objects.exists()
        delete_rows(Article.objects.filter(pk__in=ids))
    analyse(domain)


def test_a_name_taken_from_a_deleted_headline_is_replaced_everywhere(kettles):
    story = story_of(kettles, "recall")
    quoted = articles_about(kettles, "recall")
    for word in story.name.split():
        quoted = quoted.filter(title__icontains=word)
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
