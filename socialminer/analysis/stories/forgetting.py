"""Removing what stories hold of articles that are about to be deleted for good."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from datetime import timedelta

from django.db.models import Exists, OuterRef, Q, QuerySet, Value
from django.db.models.functions import Replace

from socialminer.analysis.stories.models import Checkpoint, Edit, Placement, StoryRecord
from socialminer.analysis.stories.replay import replay
from socialminer.analysis.stories.work import SELECTION_TOPICS
from socialminer.corpus import columns
from socialminer.corpus.bulk import delete_rows
from socialminer.corpus.domains import topic_settings_of
from socialminer.corpus.models import Article, Domain, Story
from socialminer.corpus.sql import id_list
from socialminer.jobs.models import Job
from socialminer.mining.text.words import content_words

_HAS_PLACEMENTS = Exists(Placement.objects.filter(story=OuterRef("pk")))


def forget_articles(domain: Domain, article_ids: Collection[int], *, expired: bool = False) -> None:
    """Call with the domain's lock held, just before the articles are deleted."""
    doomed = Article.objects.filter(pk__in=id_list(article_ids))
    Job.objects.filter(domain_id=domain.pk, kind=SELECTION_TOPICS.name).delete()
    for edit, article in _edits_of(article_ids):
        _reword(Edit.objects.filter(pk=edit), f"“{article.headline}”", "a deleted article")

    texts = _texts_by_story(doomed)
    Placement.objects.filter(article__in=doomed).delete()
    storyless = [*article_ids, *Article.objects.filter(thread__in=doomed).values_list("pk", flat=True)]
    Article.objects.filter(pk__in=id_list(storyless)).update(story=None)
    columns.refresh(domain.pk, storyless, "story")
    emptied = _delete_empty_stories(domain, texts)
    _drop_checkpoints(domain, doomed, expired)
    _clear_checkpoints(domain, set(article_ids), emptied)

    records = StoryRecord.objects.filter(story__in=id_list(texts)).filter(_HAS_PLACEMENTS)
    quoting = [record for record in records if _is_quoted(record.given_name, texts[record.pk])]
    if quoting:
        _rename(domain, quoting)
    replay(domain, (), stories=texts)


def _texts_by_story(articles: QuerySet[Article]) -> dict[int, set[str]]:
    """The articles' texts, under each story that may have taken its name from them."""
    texts = defaultdict(set)
    stories = ("story", "placement__story", "memberships__topic__placement__story")
    for title, lead, *ids in articles.values_list("title", "lead", *stories):
        for story in filter(None, ids):
            texts[story].add(f"{title} {lead}")
    return texts


def _edits_of(article_ids: Collection[int]) -> Iterator[tuple[int, Article]]:
    named = Edit.articles.through.objects.filter(article__in=id_list(article_ids)).select_related("article")
    return ((row.edit_id, row.article) for row in named)


def _delete_empty_stories(domain: Domain, touched: Collection[int]) -> set[int]:
    has_articles = Exists(Article.objects.filter(story=OuterRef("pk")))
    empty = domain.stories.filter(~has_articles, ~_HAS_PLACEMENTS)
    unwanted = empty.filter(Q(pk__in=id_list(touched)) | Q(edits=None, edits_into=None))
    names = dict(unwanted.values_list("pk", "record__given_name"))
    summaries = "\n".join(domain.edits.values_list("summary", flat=True))
    for name in names.values():
        if f"“{name}”" in summaries:
            _reword(domain.edits.all(), f"“{name}”", "a deleted story")
    delete_rows(Story.objects.filter(pk__in=id_list(names)))
    return set(names)


def _drop_checkpoints(domain: Domain, doomed: QuerySet[Article], expired: bool) -> None:
    """An erasure takes every state that has read the articles. Expiry, which comes daily, only those of its days."""
    days = set(filter(None, doomed.values_list("day", flat=True)))
    for profile in domain.profiles.all() if days else ():
        if expired:
            profile.checkpoints.filter(run_start__lte=max(days)).delete()
        else:
            profile.checkpoints.filter(run_start__gt=min(days) - timedelta(profile.window_days)).delete()


def _clear_checkpoints(domain: Domain, articles: set[int], stories: set[int]) -> None:
    from socialminer.mining.stories.forgetting import without

    for saved in Checkpoint.objects.filter(profile__domain=domain).select_related("profile"):
        if state := without(bytes(saved.state), saved.profile.settings, articles, stories):
            Checkpoint.objects.filter(pk=saved.pk).update(state=state)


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


def _is_quoted(name: str, texts: set[str]) -> bool:
    words = _words(name)
    return any(words <= _words(text) for text in texts)


def _words(text: str) -> set[str]:
    return {word.lower for word in content_words(text)}
