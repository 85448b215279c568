"""Raising each alert once."""

from collections.abc import Iterable
from datetime import timedelta

from django.db import transaction
from django.db.models import Max
from django.utils import timezone

from socialminer.alerts.models import Alert, Kind, SearchWatch, Target, Watch
from socialminer.alerts.recipients import queue, recipients_of, stop_unwanted
from socialminer.alerts.rules import RULES, AlertFinding
from socialminer.corpus.annotations.models import SavedSearch
from socialminer.corpus.models import Article, Domain
from socialminer.corpus.select.selection import Selection
from socialminer.jobs.leases import Assignment
from socialminer.monitoring.health import DomainHealth, SourceState, health_of
from socialminer.monitoring.models import Track
from socialminer.wording import counted

STORIES_A_DAY = 3
FAILURES_IN_A_ROW = 3  # Services stumble all the time.
KEPT_FOR = timedelta(days=365)


def watch_of(domain: Domain) -> Watch:
    """Unsaved, for a domain that has the defaults: every kind, shown in the application only."""
    return Watch.objects.filter(domain=domain).first() or Watch(domain=domain)


def set_watch(
    domain: Domain, targets: Iterable[Target], searches: Iterable[SavedSearch], **fields: list[str] | str
) -> None:
    with transaction.atomic():
        watch, _ = Watch.objects.update_or_create(domain=domain, defaults=fields)
        watch.targets.set(targets)
        stop_unwanted(domain.pk)
        SearchWatch.objects.filter(search__domain=domain).exclude(search__in=searches).delete()
        last = Article.objects.aggregate(last=Max("pk"))["last"] or 0
        for search in searches:
            SearchWatch.objects.get_or_create(search=search, defaults={"after_article": last})


def watch_domain(assignment: Assignment, revision: int) -> None:
    domain = Domain.objects.get(pk=assignment.domain_id)
    watch = watch_of(domain)
    # Newer articles are not analysed yet. The planner asks again when they are.
    rules = [rule for kind, rule in RULES.items() if kind not in watch.silenced and domain.revision == revision]
    findings = [finding for rule in rules for finding in rule(domain, domain.today())]
    with assignment.publishing():
        for finding in findings:
            if _is_news(domain, finding):
                raise_alert(finding)
        _watch_sources(domain)
        domain.alerts.filter(created_at__lt=timezone.now() - KEPT_FOR).delete()


def raise_alert(finding: AlertFinding) -> None:
    domain = finding.selection.domain
    alert = domain.alerts.create(
        kind=finding.kind,
        subject=finding.subject,
        day=finding.day,
        title=finding.title,
        lines=list(finding.lines),
        params=finding.selection.params(),
    )
    alert.stories.set(finding.stories)
    alert.articles.set(finding.article_ids)
    queue(recipients_of(watch_of(domain)), domain, alert=alert)


def _is_news(domain: Domain, finding: AlertFinding) -> bool:
    """An event that goes on is noted on its first alert."""
    earlier = domain.alerts.filter(kind=finding.kind)
    if finding.same_since and (same := earlier.filter(subject=finding.subject, day__gte=finding.same_since).first()):
        Alert.objects.filter(pk=same.pk, day__lt=finding.day).update(day=finding.day)
        return False
    today = earlier.filter(created_at__gt=timezone.now() - timedelta(days=1))
    return finding.kind != Kind.STORY or today.count() < STORIES_A_DAY


def _watch_sources(domain: Domain) -> None:
    """Sources that fail together, as when the network is down, share one alert."""
    watch, health = watch_of(domain), health_of([domain]).get(domain.pk)
    lasting = Track.objects.filter(collector__source__domain=domain, failures__gte=FAILURES_IN_A_ROW)
    persistent = set(lasting.values_list("collector", flat=True))
    troubled = [source for source in (health.sources if health else ()) if source.state.is_trouble]
    new = [
        source
        for source in troubled
        if source.source_id not in watch.failing
        and (source.source_id in persistent or source.state is SourceState.NEEDS_CREDENTIALS)
    ]
    failing = [source.source_id for source in troubled if source in new or source.source_id in watch.failing]
    if set(failing) != set(watch.failing):
        Watch.objects.update_or_create(domain=domain, defaults={"failing": failing})
    if new and Kind.SOURCE not in watch.silenced:
        title = f"{new[0].name if len(new) == 1 else counted(len(new), 'source')} cannot be read"
        lines = [*DomainHealth(tuple(new)).trouble, "Until that is mended, counts are too low."]
        raise_alert(AlertFinding(Kind.SOURCE, "", None, title, lines, Selection(domain), domain.today()))
