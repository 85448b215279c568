"""Short ways to fill a domain through the real ingest path."""

from datetime import UTC, datetime, timedelta

from socialminer.corpus.audit import audit
from socialminer.corpus.ingest.pipeline import finish_batch, ingest
from socialminer.corpus.models import Batch, Source
from socialminer.jobs.worker import work_off
from socialminer.sources.records import Record

START = datetime(2024, 1, 2, 9, tzinfo=UTC)  # The first day of a default window.


def record(title="", day=0, **fields):
    """A record published `day` days after START, unless `published` is given."""
    return Record(title=title, **{"published": START + timedelta(days=day), **fields})


def add(domain, rows, *, source="file.csv", kind=Source.FILE, filtered=False):
    """Ingest rows as one batch, and return it."""
    defaults = {"name": source, "filtered": filtered}
    stored, _ = Source.objects.get_or_create(domain=domain, kind=kind, key=source, defaults=defaults)
    batch = Batch.objects.create(source=stored)
    ingest(batch, rows)
    finish_batch(batch)
    domain.refresh_from_db()
    return batch


def analyse(domain, also=()):
    failed = work_off(domain.pk, also)
    assert not [(job.kind, job.error) for job in failed]
    domain.refresh_from_db()
    assert_columns_are_current()


def assert_columns_are_current():
    """Whatever writes to articles must also keep their columns, day counts and index entries."""
    assert audit() == {}
