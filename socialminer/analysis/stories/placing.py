"""Turning the linker's verdicts into rows: lasting ids, names and placements."""

from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from django.db.models import Q, QuerySet

from socialminer.analysis.models import Profile, Topic
from socialminer.analysis.stories.models import Edit, Placement, StoryRecord, TopicPlacement
from socialminer.analysis.stories.naming import give_names, mostly_gone, name_stories, names_under
from socialminer.analysis.stories.replay import replay
from socialminer.corpus.bulk import insert_rows, reserve_ids, update_rows
from socialminer.corpus.models import Article, Domain, Story
from socialminer.corpus.sql import id_list
from socialminer.mining.stories.identity import reuse_ids
from socialminer.mining.stories.linker import Linker


@dataclass(frozen=True)
class LinkerVerdicts:
    """Stories are numbered as the linker numbers them: 0 is none, and a newborn one is negative."""

    articles: Mapping[int, int]
    topics: Mapping[int, int]
    before: Mapping[int, int]  # The articles' stored placements.
    remembered: Collection[int]
    reused: Mapping[int, int]  # Newborn stories that an earlier analysis had found too, and their ids.
    names: Mapping[int, str]  # For the other newborn ones, and for those that need a new name.
    named_from: Mapping[int, int]  # The number of articles behind each of these names.
    stop_words: Collection[str]  # That these names avoid.
    known_names: Mapping[int, str]  # By id, for the reused stories that have had a name which suits.
    outdated: Collection[int]  # The ids of those whose earlier names no longer describe them.


def judge(profile: Profile, linker: Linker, topics: Mapping[int, int], fresh: Mapping[int, int]) -> LinkerVerdicts:
    """The slow part of storing, which needs no transaction.

    `fresh` has the stories that this job has made so far, with the number of articles that each was named from.
    Nobody knows them by name yet, so one that has outgrown those articles is named again.
    """
    articles, remembered, sizes = linker.stories, linker.remembered(), Counter(linker.stories.values())
    before = dict(Placement.objects.filter(article__in=id_list(articles)).values_list("article", "story"))
    reused = reuse_ids(articles, before, {*remembered, *sizes})
    stop_words, outdated = profile.settings.stop_words, mostly_gone(reused.values())
    members: dict[int, set[int]] = {story: set() for story in reused.values() if story not in outdated}
    for article, story in articles.items():
        if reused.get(story) in members:
            members[reused[story]].add(article)
    known_names = names_under(stop_words, members)
    unnamed = {story for story in sizes if story < 0 and reused.get(story) not in known_names}
    unnamed |= {story for story, size in fresh.items() if sizes[story] > 2 * size}
    names = name_stories(unnamed, articles, topics, profile.settings)
    named_from = {story: sizes[story] for story in names}
    return LinkerVerdicts(
        articles, topics, before, remembered, reused, names, named_from, stop_words, known_names, outdated
    )


def store(domain: Domain, verdicts: LinkerVerdicts) -> dict[int, int]:
    """Returns the lasting ids of the newborn stories."""
    ids = _create_stories(domain, verdicts)
    now = {article: max(ids.get(story, story), 0) for article, story in verdicts.articles.items()}
    # A story that the analyst has worked on keeps its articles, even if this analysis no longer finds it.
    lost = set(verdicts.before.values()) - {*now.values(), *verdicts.remembered}
    kept = set(_edited(domain).filter(pk__in=id_list(lost)).values_list("pk", flat=True))
    moved = [pk for pk, story in now.items() if (old := verdicts.before.get(pk, 0)) != story and old not in kept]
    # So does one that was split, underneath: undoing the split must find them where they were.
    splits = domain.edits.filter(kind=Edit.Kind.SPLIT, undone_at=None)
    split_off = set(Placement.objects.filter(article__edits__in=splits).values_list("article", flat=True))
    moved = [pk for pk in moved if pk not in split_off]

    Placement.objects.filter(article__in=id_list(moved)).delete()
    present = Article.objects.filter(pk__in=id_list(moved)).values_list("pk", flat=True)
    insert_rows(Placement, ["article", "story"], [(pk, now[pk]) for pk in present if now[pk]])
    TopicPlacement.objects.filter(topic__in=id_list(verdicts.topics)).delete()
    topics = {topic: ids.get(story, story) for topic, story in verdicts.topics.items()}
    current = Topic.objects.filter(pk__in=id_list(topics)).values_list("pk", flat=True)
    insert_rows(TopicPlacement, ["topic", "story"], [(pk, topics[pk]) for pk in current if topics[pk] > 0])

    replay(domain, now, topics=topics, stories=verdicts.before.values())
    return ids


def _create_stories(domain: Domain, verdicts: LinkerVerdicts) -> dict[int, int]:
    names, reused = verdicts.names, verdicts.reused
    newborn = sorted((story for story in names if story < 0 and story not in reused), reverse=True)
    ids = dict(zip(newborn, reserve_ids(Story, len(newborn)), strict=True))
    insert_rows(Story, ["id", "domain", "name"], [(pk, domain.pk, names[story]) for story, pk in ids.items()])
    given = [(pk, names[story]) for story, pk in ids.items()]
    insert_rows(StoryRecord, ["story", "given_name"], given)
    update_rows(StoryRecord, ["given_name"], [(name, pk) for pk, name in verdicts.known_names.items()])
    renamed = {reused.get(story, story): names[story] for story in names.keys() - ids.keys()}
    give_names(renamed, verdicts.stop_words, outdated=verdicts.outdated)
    if verdicts.stop_words:
        give_names(dict(given), verdicts.stop_words, outdated=set(ids.values()))
    return ids | dict(reused)


def _edited(domain: Domain) -> QuerySet[Story]:
    edits = domain.edits.filter(undone_at=None)
    return domain.stories.filter(Q(pk__in=edits.values("story")) | Q(pk__in=edits.values("target")))
