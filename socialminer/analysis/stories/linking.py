"""The job that walks a domain's runs by date, from the earliest change, and stores the stories."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date

from django.db.models import Exists, F, OuterRef, Q, QuerySet, Sum

from socialminer.analysis.stories.fits import store_fits
from socialminer.analysis.stories.forgetting import carry_stories_over
from socialminer.analysis.stories.models import Checkpoint, Edit, LinkedRun, Placement, StoryRecord, TopicPlacement
from socialminer.analysis.stories.naming import give_names, mostly_gone, name_stories, names_under, read_documents
from socialminer.analysis.stories.replay import replay
from socialminer.analysis.topics.models import Profile, Run, Topic, TopicMembership
from socialminer.analysis.topics.runs import window_of
from socialminer.corpus.changes import changing
from socialminer.corpus.db import chunks, follow_growth, id_list, insert_rows, reserve_ids, update_rows
from socialminer.corpus.models import Article, Domain, Standing, Story
from socialminer.corpus.select.periods import Period
from socialminer.inference.static import encode_words
from socialminer.jobs.leases import Assignment
from socialminer.mining.stories.checkpoints import load_linker, save_linker
from socialminer.mining.stories.identity import reuse_ids
from socialminer.mining.stories.linker import Linker
from socialminer.mining.stories.types import LINKER_VERSION, RunResult, RunTopic

# A stretch of runs is stored in one transaction and ends with a checkpoint.
STRETCH_ARTICLES = 40_000
CHECKPOINT_SPACING = 3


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


def link_domain(assignment: Assignment, profile_id: int) -> dict[str, int] | None:
    profile = Profile.objects.select_related("domain").filter(pk=profile_id, active=True).first()
    if profile is None:
        return assignment.job.result
    carry_stories_over(assignment, profile)
    linker, runs = _resume(profile)
    done, growth = 0, (_total_size(profile.runs.filter(linked__isnull=False)), _total_size(profile.runs.all()))
    follow_growth(*growth)  # For the topics that were just stored.
    fresh: dict[int, int] = {}
    for stretch in _stretches(runs, profile):
        topics: dict[int, int] = {}
        for run in stretch:
            topics |= linker.link(_read_run(profile, run), read_documents, encode_words)
            assignment.report(done := done + 1, len(runs))
        verdicts = judge(profile, linker, topics, fresh)
        with assignment.publishing(), changing(profile.domain):
            if not Profile.objects.filter(pk=profile.pk, active=True).exists():
                return assignment.job.result
            ids = store(profile.domain, verdicts)
            store_fits(profile.domain_id, stretch[0].start, stretch[-1].end)
            linker.renumber(ids)
            linker.forget_settled()
            _mark_linked(profile, stretch, linker if done < len(runs) else None)
        if done == len(stretch):
            follow_growth(*growth)  # For the stories, of which the first stretch is a fair sample.
        fresh |= {ids.get(story, story): size for story, size in verdicts.named_from.items()}

    # Replies, and articles that were hidden or lost their date, are in no run but still bear on stories.
    seen = (assignment.job.result or {}).get("revision", 0)
    changed = profile.domain.articles.filter(revision__gt=seen)
    outside_runs = changed.exclude(thread=None, day__isnull=False, standing=Standing.MENTION)
    returned = changed.filter(story=None, placement__isnull=False)
    unsettled = {pk for articles in (outside_runs, returned) for pk in articles.values_list("pk", flat=True)}
    *earlier, last = list(chunks(sorted(unsettled), STRETCH_ARTICLES)) or [[]]
    for part in earlier:
        with assignment.publishing(), changing(profile.domain):
            replay(profile.domain, part)
    with assignment.publishing(), changing(profile.domain):
        replay(profile.domain, last, stories=_emptied(profile.domain))
    return {"revision": profile.published_revision}


def _total_size(runs: QuerySet[Run]) -> int:
    return runs.aggregate(total=Sum("size", default=0))["total"]


def _emptied(domain: Domain) -> list[int]:
    """Stories whose articles were all deleted, as when an import is undone."""
    has_articles = Exists(Article.objects.filter(story=OuterRef("pk")))
    return list(domain.stories.filter(~has_articles, record__first_day__isnull=False).values_list("pk", flat=True))


def _resume(profile: Profile) -> tuple[Linker, list[Run]]:
    """The linker as it stood at the last checkpoint before the earliest change, and the runs from there on."""
    runs = profile.runs.order_by("start")
    linked = runs.filter(linked__fitted_revision=F("fitted_revision"), linked__linker_version=LINKER_VERSION)
    earliest = runs.exclude(pk__in=linked.values("pk")).first()
    if earliest is None:
        return Linker(profile.settings), []
    checkpoint = profile.checkpoints.filter(run_start__lt=earliest.start).order_by("run_start").last()
    if checkpoint is None:
        return Linker(profile.settings), list(runs)
    return load_linker(bytes(checkpoint.state), profile.settings), list(runs.filter(start__gt=checkpoint.run_start))


def _stretches(runs: Sequence[Run], profile: Profile) -> Iterator[list[Run]]:
    """Stretches end where changes tend to begin: before the runs that hold the latest day, and a little earlier."""
    overlap = -(-profile.window_days // profile.step_days)
    stretch: list[Run] = []
    for position, run in enumerate(runs, 1):
        stretch.append(run)
        is_full = sum(each.size for each in stretch) >= STRETCH_ARTICLES * overlap
        if is_full or len(runs) - position in (0, overlap, overlap + 6):
            yield stretch
            stretch = []


def _read_run(profile: Profile, run: Run) -> RunResult:
    articles = window_of(profile.domain, run).articles().filter(thread=None)
    # Stories are named from samples that are drawn by position, so the order must come from the content alone.
    described = articles.values_list("day", "title", "lead", "url", "external_id", "pk")
    days = {pk: day.toordinal() for day, *_, pk in sorted(described) if day}
    members: dict[int, list[tuple[int, int, float]]] = defaultdict(list)
    rows = TopicMembership.objects.filter(topic__run=run).values_list("topic", "position", "article", "fit")
    for topic, position, article, fit in rows:
        if article in days:
            members[topic].append((position, article, fit))
    topics = []
    for topic in Topic.objects.filter(run=run).values_list("pk", flat=True):
        if members[topic]:
            _, ids, fits = zip(*sorted(members[topic]), strict=True)
            topics.append(RunTopic(topic, ids, fits))
    return RunResult(days, topics)


def _mark_linked(profile: Profile, runs: Sequence[Run], to_save: Linker | None) -> None:
    # Later runs were linked from a past that has now changed.
    LinkedRun.objects.filter(run__profile=profile, run__start__gte=runs[0].start).delete()
    # A run whose days changed after its fit stays unlinked: if the change is taken back, no new fit will show it.
    revisions = dict(
        profile.domain.days.filter(date__range=(runs[0].start, runs[-1].end)).values_list("date", "revision")
    )
    rows = [
        (run.pk, run.fitted_revision, LINKER_VERSION)
        for run in runs
        if all(revisions.get(day, 0) <= run.checked_revision for day in Period(run.start, run.end))
    ]
    insert_rows(LinkedRun, ["run", "fitted_revision", "linker_version"], rows)
    profile.checkpoints.filter(run_start__gte=runs[0].start).delete()
    if to_save:
        Checkpoint.objects.create(profile=profile, run_start=runs[-1].start, state=save_linker(to_save))
        _thin_checkpoints(profile, runs[-1].start)


def _thin_checkpoints(profile: Profile, latest: date) -> None:
    """Older ones lie further apart, so that a late article costs a few times as much as it is late, and no more."""
    kept: list[tuple[int, int]] = []
    for pk, start in profile.checkpoints.order_by("-run_start").values_list("pk", "run_start"):
        age = (latest - start).days + profile.step_days
        if len(kept) > 1 and age <= CHECKPOINT_SPACING * kept[-2][1]:
            kept.pop()
        kept.append((pk, age))
    profile.checkpoints.exclude(pk__in=[pk for pk, _ in kept]).delete()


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
