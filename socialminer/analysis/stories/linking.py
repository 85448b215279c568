"""The job that walks a domain's runs by date, from the earliest change, and stores the stories."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date

from django.db.models import Exists, F, OuterRef, QuerySet, Sum

from socialminer.analysis.models import Profile, Run, Topic, TopicMembership
from socialminer.analysis.runs import window_of
from socialminer.analysis.stories.expiry import carry_stories_over
from socialminer.analysis.stories.fits import store_fits
from socialminer.analysis.stories.models import Checkpoint, LinkedRun
from socialminer.analysis.stories.naming import read_documents
from socialminer.analysis.stories.placing import judge, store
from socialminer.analysis.stories.replay import replay
from socialminer.corpus.bulk import chunks, follow_growth, insert_rows
from socialminer.corpus.changes import changing
from socialminer.corpus.models import Article, Domain, Standing
from socialminer.corpus.periods import Period
from socialminer.inference.static import encode_words
from socialminer.jobs.leases import Assignment
from socialminer.mining.stories.linker import Linker
from socialminer.mining.stories.saving import load_linker, save_linker
from socialminer.mining.stories.types import LINKER_VERSION, RunResult, RunTopic

# A stretch of runs is stored in one transaction and ends with a checkpoint.
STRETCH_ARTICLES = 40_000
CHECKPOINT_SPACING = 3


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
