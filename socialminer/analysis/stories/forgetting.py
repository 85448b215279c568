"""Removing what stories hold of articles that are about to be deleted for good."""

from collections import defaultdict
from collections.abc import Collection

from django.db.models import Exists, OuterRef, Q, QuerySet, Value
from django.db.models.functions import Replace

from socialminer.analysis.stories.models import Checkpoint, Edit, Placement, StoryRecord
from socialminer.analysis.stories.replay import replay
from socialminer.analysis.stories.work import SELECTION_TOPICS
from socialminer.corpus.domains import topic_settings_of
from socialminer.corpus.models import Article, Domain, Story
from socialminer.corpus.sql import id_list
from socialminer.jobs.models import Job
from socialminer.mining.text.words import content_words

_HAS_PLACEMENTS = Exists(Placement.objects.filter(story=OuterRef("pk")))


def forget_articles(domain: Domain, article_ids: Collection[int]) -> None:
    """Call with the domain's lock held, just before the articles are deleted."""
    doomed = domain.articles.filter(pk__in=id_list(article_ids))
    Checkpoint.objects.filter(profile__domain=domain).delete()
    Job.objects.filter(domain_id=domain.pk, kind=SELECTION_TOPICS.name).delete()
    for article in doomed.filter(edits__isnull=False):
        _reword(article.edits.all(), f"“{article.headline}”", "a deleted article")

    texts = _texts_by_story(doomed)
    Placement.objects.filter(article__in=doomed).delete()
    doomed.update(story=None)
    Article.objects.filter(thread__in=doomed).update(story=None)
    for story in _empty_stories(domain).filter(Q(pk__in=id_list(texts)) | Q(edits=None, edits_into=None)).distinct():
        _reword(domain.edits.all(), f"“{story.record.given_name}”", "a deleted story")
        story.delete()

    records = StoryRecord.objects.filter(story__in=id_list(texts)).filter(_HAS_PLACEMENTS)
    quoting = [record for record in records if any(_words(record.given_name) <= text for text in texts[record.pk])]
    if quoting:
        _rename(domain, quoting)
    replay(domain, (), stories=texts)


def _texts_by_story(articles: QuerySet[Article]) -> dict[int, list[set[str]]]:
    """The articles' words, under each story that may have taken its name from them."""
    texts = defaultdict(list)
    stories = ("story", "placement__story", "memberships__topic__placement__story")
    for title, lead, *ids in articles.values_list("title", "lead", *stories):
        for story in set(filter(None, ids)):
            texts[story].append(_words(f"{title} {lead}"))
    return texts


def _empty_stories(domain: Domain) -> QuerySet[Story]:
    has_articles = Exists(Article.objects.filter(story=OuterRef("pk")))
    return domain.stories.filter(~has_articles, ~_HAS_PLACEMENTS).select_related("record")


def _rename(domain: Domain, records: list[StoryRecord]) -> None:
    from socialminer.analysis.stories.naming import names_from_articles

    members = defaultdict(list)
    for story, article in Placement.objects.filter(story__in=[r.pk for r in records]).values_list("story", "article"):
        members[story].append(article)
    names = names_from_articles(members, (), topic_settings_of(domain))
    for record in records:
        _reword(domain.edits.all(), f"“{record.given_name}”", f"“{names[record.pk]}”")
        StoryRecord.objects.filter(pk=record.pk).update(given_name=names[record.pk])


def _reword(edits: QuerySet[Edit], old: str, new: str) -> None:
    edits.filter(summary__contains=old).update(summary=Replace("summary", Value(old), Value(new)))


def _words(text: str) -> set[str]:
    return {word.lower for word in content_words(text)}
