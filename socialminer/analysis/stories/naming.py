"""The names that stories are given at birth, and when they are given others."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from django.db.models import Count, F, Q

from socialminer.analysis.stories.models import Placement, StoryRecord
from socialminer.analysis.topics.documents import load_documents
from socialminer.analysis.topics.models import Topic
from socialminer.corpus.db import id_list
from socialminer.corpus.domains import topic_settings_of
from socialminer.corpus.models import Article, Standing, Story
from socialminer.corpus.select.selection import Selection
from socialminer.inference.static import encode_words
from socialminer.mining.sampling import spread
from socialminer.mining.text.words import all_words
from socialminer.mining.topics.detect import describe_groups
from socialminer.mining.topics.types import Document, TopicSettings

NAMING_SHARE = 0.3  # A topic that holds this much of a story lends it its name.
LEAST_LEFT = 1 / 3
RECOGNISED_BY = 15
SAMPLE = 60
BACKGROUND_SAMPLE = 300


def read_documents(ids: Collection[int]) -> dict[int, Document]:
    entries = load_documents(Article.objects.filter(pk__in=id_list(ids)))
    found = {entry.article_id: entry.document for entry in entries}
    # An article deleted just now is blank here; the job runs again after that change.
    return found | {pk: Document("") for pk in ids if pk not in found}


def name_stories(
    stories: Collection[int], articles: Mapping[int, int], topics: Mapping[int, int], settings: TopicSettings
) -> dict[int, str]:
    """After each one's largest topic, or, where no topic speaks for it, after its own articles.

    `articles` and `topics` give the story of each.
    """
    sizes = Counter(articles.values())
    candidates = Topic.objects.filter(pk__in=id_list(topic for topic, story in topics.items() if story in stories))
    names = {
        topics[topic]: name
        for topic, name, size in candidates.order_by("size", "-run__start", "-number").values_list("pk", "name", "size")
        if NAMING_SHARE <= size / sizes[topics[topic]] <= 1
    }
    members = defaultdict(list)
    for article, story in articles.items():
        members[story if story in stories and story not in names else 0].append(article)
    others = members.pop(0, [])
    return names | names_from_articles(members, others, settings)


def names_from_articles(
    members: Mapping[int, Sequence[int]], others: Sequence[int], settings: TopicSettings
) -> dict[int, str]:
    if not members:
        return {}
    groups = [spread(group, SAMPLE) for group in members.values()]
    documents = read_documents([*spread(others, BACKGROUND_SAMPLE), *(pk for group in groups for pk in group)])
    position = {article: n for n, article in enumerate(documents)}
    positions = [[position[pk] for pk in group] for group in groups]
    found = describe_groups(list(documents.values()), positions, settings, encode_words)
    return {story: topic.name for story, topic in zip(members, found, strict=True)}


def name_today(story: Story) -> str:
    """What it would be called if it were born now. A story keeps its name, and may outgrow it."""
    newest_first = Selection(story.domain).articles().filter(thread=None).order_by(F("day").desc(nulls_last=True), "pk")
    openers = newest_first.values_list("pk", flat=True)
    members = list(openers.filter(story=story))
    others = list(openers.exclude(story=story)[:BACKGROUND_SAMPLE])
    return (
        names_from_articles({story.pk: members}, others, topic_settings_of(story.domain))[story.pk] if members else ""
    )


def mostly_gone(stories: Collection[int]) -> set[int]:
    """Those whose names came mainly from articles that no longer count, as after a narrower query."""
    placed = Placement.objects.filter(story__in=id_list(stories)).values_list("story")
    counts = placed.annotate(all=Count("pk"), left=Count("pk", filter=Q(article__standing=Standing.MENTION)))
    return {story for story, total, left in counts if left < LEAST_LEFT * total}


class GivenName(NamedTuple):
    """A name that a story has had."""

    name: str
    stop_words: Sequence[str]  # Those in force when it was given.
    articles: Sequence[int] = ()  # The story's first few, when it lost this name.


def names_under(stop_words: Collection[str], members: Mapping[int, Collection[int]]) -> dict[int, str]:
    """Each story's first name that has no stop word, and that was not chosen to avoid a word which is allowed again.

    So taking a stop word back brings back the names that it drove out, unless the story's id has passed to other
    articles meanwhile. `members` has each story's articles. A story that has no such name is left out.
    """
    banned = _stems(" ".join(stop_words))
    names: dict[int, str] = {}
    for record in StoryRecord.objects.filter(story__in=id_list(members)):
        for name, avoided, articles in _namings(record):
            is_allowed = set(avoided) <= set(stop_words) and not (banned and banned & _stems(name))
            still_held = sum(pk in members[record.pk] for pk in articles)
            if is_allowed and (name == record.given_name or 2 * still_held > len(articles)):
                names.setdefault(record.pk, name)
    return names


def give_names(names: Mapping[int, str], stop_words: Collection[str], *, outdated: Collection[int] = ()) -> None:
    """Call before the stories get other articles. One that is not `outdated` remembers names under other stop words."""
    records = list(StoryRecord.objects.filter(story__in=id_list(names)))
    for record in records:
        earlier = [
            naming._replace(articles=naming.articles or _first_articles(record.pk))
            for naming in _namings(record)
            if record.pk not in outdated and set(naming.stop_words) != set(stop_words)
        ]
        record.given_name = names[record.pk]
        record.namings = [*earlier, GivenName(record.given_name, sorted(stop_words))] if earlier or stop_words else []
    StoryRecord.objects.bulk_update(records, ["given_name", "namings"], batch_size=200)


def _namings(record: StoryRecord) -> list[GivenName]:
    return [GivenName(*stored) for stored in record.namings] or [GivenName(record.given_name, ())]


def _first_articles(story: int) -> list[int]:
    placed = Placement.objects.filter(story=story, article__standing=Standing.MENTION).exclude(article__day=None)
    return list(placed.order_by("article__day", "article").values_list("article", flat=True)[:RECOGNISED_BY])


def _stems(text: str) -> set[str]:
    return {word.stem for word in all_words(text)} - {""}
