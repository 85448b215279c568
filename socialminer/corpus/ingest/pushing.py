"""Articles that another program sends. They are read as a file is, and stored at once."""

from dataclasses import replace

from socialminer.corpus.db import follow_growth
from socialminer.corpus.ingest.identity import number_repeats
from socialminer.corpus.ingest.pipeline import finish_batch, ingest
from socialminer.corpus.models import Batch, Domain, Source
from socialminer.errors import UserError
from socialminer.files import temporary_folder
from socialminer.sources.files.reader import ReadOptions, read_file
from socialminer.sources.records import Remark

KIND = "push"
MOST_ROWS = 5_000
MOST_BYTES = 32 * 1024 * 1024


def push(domain: Domain, content: bytes, source_name: str, options: ReadOptions, *, filtered: bool = False) -> Batch:
    """Pushes under one name are one source, so a reply may name the `id` of an article that was pushed before."""
    if len(content) > MOST_BYTES:
        raise UserError(f"One request may carry {MOST_BYTES // 2**20} MB. Send the articles in parts.")
    if not content.lstrip(b"\xef\xbb\xbf \t\r\n").startswith((b"[", b"{")):
        raise UserError("Send a JSON list of articles, or JSON Lines.")
    with temporary_folder() as folder:
        path = folder / "request"
        path.write_bytes(content)
        rows = list(read_file(path, replace(options, local_zone=domain.time_zone), "The request", is_part=True))
    if sum(not isinstance(row, Remark) for row in rows) > MOST_ROWS:
        raise UserError(f"One request may carry {MOST_ROWS:,} articles. Send them in parts.")
    source, _ = Source.objects.get_or_create(
        domain=domain,
        kind=KIND,
        key=f"{source_name}:{filtered:d}",
        defaults={"name": source_name, "filtered": filtered},
    )
    batch = Batch.objects.create(source=source)
    ingest(batch, number_repeats(rows))
    finish_batch(batch)
    held = domain.articles.count()
    follow_growth(held - batch.added, held)
    return batch
