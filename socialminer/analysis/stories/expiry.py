"""Runs that have only lost expired articles keep their stories.

Stories are linked from the earliest change onwards, so retention would otherwise have all of them linked again daily.
"""

from collections import Counter, defaultdict
from collections.abc import Callable

from django.db.models import F

from socialminer.analysis.models import Profile, Run, TopicMembership
from socialminer.analysis.stories.fits import store_fits
from socialminer.analysis.stories.models import LinkedRun, Placement, TopicPlacement
from socialminer.analysis.stories.replay import replay
from socialminer.corpus.bulk import insert_rows, update_rows
from socialminer.corpus.changes import Change, changing
from socialminer.corpus.models import Domain
from socialminer.corpus.periods import Period
from socialminer.corpus.sql import id_list
from socialminer.jobs.leases import Assignment


def excuse_runs(change: Change) -> None:
    """`change` only deletes expired articles. A run that was waiting to be linked anyway is not excused."""
    last_change = _last_changes(change.domain)
    excused = []
    for link in LinkedRun.objects.filter(run__profile__domain=change.domain).select_related("run"):
        seen = link.run.checked_revision if link.fitted_revision == link.run.fitted_revision else 0
        if last_change(link.run) <= max(seen, link.excused_revision):
            excused.append(link.pk)
    LinkedRun.objects.filter(pk__in=id_list(excused)).update(excused_revision=change.revision)


def carry_stories_over(assignment: Assignment, profile: Profile) -> None:
    """The new topics of excused runs take the story that most of their articles have."""
    links = LinkedRun.objects.filter(run__profile=profile, excused_revision__gt=F("fitted_revision"))
    refitted = links.exclude(fitted_revision=F("run__fitted_revision")).select_related("run").order_by("run__start")
    if not refitted.exists():
        return
    with assignment.publishing(), changing(profile.domain):
        last_change = _last_changes(profile.domain)
        runs = [link.run for link in refitted if last_change(link.run) <= link.excused_revision]
        for run in runs:
            _place_topics(profile.domain, run)
            store_fits(profile.domain_id, run.start, run.end)
        update_rows(LinkedRun, ["fitted_revision"], [(run.fitted_revision, run.pk) for run in runs])


def _last_changes(domain: Domain) -> Callable[[Run], int]:
    """Gives the revision in which any of a run's days last changed."""
    revisions = dict(domain.days.values_list("date", "revision"))
    return lambda run: max(revisions.get(day, 0) for day in Period(run.start, run.end))


def _place_topics(domain: Domain, run: Run) -> None:
    members = TopicMembership.objects.filter(topic__run=run, topic__placement=None).order_by("topic", "position")
    rows = list(members.values_list("topic", "article", "article__placement__story"))
    votes: dict[int, Counter[int]] = defaultdict(Counter)
    for topic, _, story in rows:
        if story:
            votes[topic][story] += 1
    stories = {topic: counts.most_common(1)[0][0] for topic, counts in votes.items()}
    adopted = {article: stories[topic] for topic, article, story in rows if not story and topic in stories}
    if stories:
        insert_rows(TopicPlacement, ["topic", "story"], list(stories.items()))
        insert_rows(Placement, ["article", "story"], list(adopted.items()))
        replay(domain, adopted, topics=stories)
