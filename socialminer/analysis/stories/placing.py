"""Turning the linker's verdicts into rows: lasting ids, names and placements."""

from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from django.db.models import Q, QuerySet

from socialminer.analysis.models import Profile, Topic
from socialminer.analysis.stories.models import Placement, StoryRecord, TopicPlacement
from socialminer.analysis.stories.naming import mostly_gone, name_stories, named_with
from socialminer.analysis.stories.replay import replay
from socialminer.corpus.bulk import insert_rows, reserve_ids, update_rows
from socialminer.corpus.models import Article, Domain, Story
from socialminer.corpus.sql import id_list
from socialminer.mining.stories.identity import reuse_ids
from socialminer.mining.stories.linker import Linker


@dataclass(frozen=True)
class Verdicts:
    """Stories are numbered as the linker numbers them: 0 is none, and a newborn one is negative."""

    articles: Mapping[int, int]
    topics: Mapping[int, int]
    before: Mapping[int, int]  # The articles' stored placements.
    remembered: Collection[int]
    reused: Mapping[int, int]  # Newborn stories that an earlier analysis had found too, and their ids.
    names: Mapping[int, str]  # For the other newborn ones, and for those that need a new name.
    named_from: Mapping[int, int]  # The number of articles behind each of these names.


def judge(profile: Profile, linker: Linker, topics: Mapping[int, int], fresh: Mapping[int, int]) -> Verdicts:
    """The slow part of storing, which needs no transaction.

    `fresh` has the stories that this job has made so far, with the number of articles that each was named from.
    Nobody knows them by name yet, so one that has outgrown those articles is named again.
    """
    articles, remembered, sizes = linker.stories, linker.remembered(), Counter(linker.stories.values())
    before = dict(Placement.objects.filter(article__in=id_list(articles)).values_list("article", "story"))
    reused = reuse_ids(articles, before, {*remembered, *sizes})
    misnamed = named_with(profile.settings.stop_words, reused.values()) | mostly_gone(reused.values())
    unnamed = {story for story in sizes if story < 0 and (story not in reused or reused[story] in misnamed)}
    unnamed |= {story for story, size in fresh.items() if sizes[story] > 2 * size}
    names = name_stories(unnamed, articles, topics, profile.settings)
    return Verdicts(articles, topics, before, remembered, reused, names, {story: sizes[story] for story in names})


def store(domain: Domain, verdicts: Verdicts) -> dict[int, int]:
    """Returns the lasting ids of the newborn stories."""
    ids = _create_stories(domain, verdicts)
    now = {article: max(ids.get(story, story), 0) for article, story in verdicts.articles.items()}
    # A story that the analyst has worked on keeps its articles, even if this analysis no longer finds it.
    lost = set(verdicts.before.values()) - {*now.values(), *verdicts.remembered}
    kept = set(_edited(domain).filter(pk__in=id_list(lost)).values_list("pk", flat=True))
    moved = [pk for pk, story in now.items() if (old := verdicts.before.get(pk, 0)) != story and old not in kept]

    Placement.objects.filter(article__in=id_list(moved)).delete()
    present = Article.objects.filter(pk__in=id_list(moved)).values_list("pk", flat=True)
    insert_rows(Placement, ["article", "story"], [(pk, now[pk]) for pk in present if now[pk]])
    TopicPlacement.objects.filter(topic__in=id_list(verdicts.topics)).delete()
    topics = {topic: ids.get(story, story) for topic, story in verdicts.topics.items()}
    current = Topic.objects.filter(pk__in=id_list(topics)).values_list("pk", flat=True)
    insert_rows(TopicPlacement, ["topic", "story"], [(pk, topics[pk]) for pk in current if topics[pk] > 0])

    replay(domain, now, topics=topics, stories=verdicts.before.values())
    return ids


def _create_stories(domain: Domain, verdicts: Verdicts) -> dict[int, int]:
    names, reused = verdicts.names, verdicts.reused
    newborn = sorted((story for story in names if story < 0 and story not in reused), reverse=True)
    ids = dict(zip(newborn, reserve_ids(Story, len(newborn)), strict=True))
    insert_rows(Story, ["id", "domain", "name"], [(pk, domain.pk, names[story]) for story, pk in ids.items()])
    insert_rows(StoryRecord, ["story", "given_name"], [(pk, names[story]) for story, pk in ids.items()])
    update_rows(StoryRecord, ["given_name"], [(names[s], reused.get(s, s)) for s in names.keys() - ids.keys()])
    return ids | dict(reused)


def _edited(domain: Domain) -> QuerySet[Story]:
    edits = domain.edits.filter(undone_at=None)
    return domain.stories.filter(Q(pk__in=edits.values("story")) | Q(pk__in=edits.values("target")))
