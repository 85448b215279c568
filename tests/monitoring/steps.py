"""Short ways to collect and to look at the result."""

from datetime import timedelta

from django.db.models import F

from socialminer.corpus.models import Standing
from socialminer.monitoring.health import health_of
from socialminer.monitoring.models import FetchTask, Track
from socialminer.monitoring.now import collect_due, collect_now


def collect(domain):
    assert not [job.error for job in collect_now(domain)]
    domain.refresh_from_db()


def wait(domain, **time):
    """Let so much time pass for the schedule, and do what is then due."""
    for model in (Track, FetchTask):
        model.objects.update(due_at=F("due_at") - timedelta(**time))
    assert not [job.error for job in collect_due(domain)]


def titles(domain, standing=Standing.MENTION):
    return sorted(article.headline for article in domain.articles.filter(standing=standing))


def states(domain):
    return {source.name: source.state for source in health_of([domain])[domain.pk].sources}
