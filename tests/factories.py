"""Short ways to fill a domain through the real ingest path."""

from datetime import UTC, datetime, timedelta

from socialminer.corpus import columns
from socialminer.corpus.columns.storage import from_articles
from socialminer.corpus.columns.table import NAMES
from socialminer.corpus.ingest import finish_batch, ingest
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
    assert_columns_are_current(domain)


def assert_columns_are_current(domain):
    """Whatever writes to articles must also refresh their columns."""
    stored = columns.load(domain.pk, frozenset(NAMES))
    rows = from_articles(domain.pk, domain.articles.values_list("pk", flat=True), set(NAMES))
    packed = plain(stored)
    for name, values in sorted(plain(rows).items()):
        assert packed[name] == values, f"{name}: {packed[name]} in the columns, {values} in the rows"


def plain(table):
    numbers = {name: table[name].tolist() for name in table.arrays}
    return numbers | {name: [labels[place] for place in numbers[name]] for name, labels in table.labels.items()}
