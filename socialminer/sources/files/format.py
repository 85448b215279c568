"""A file format is data: the header names that give it away, and where each field comes from."""

from collections.abc import Mapping
from dataclasses import dataclass

from socialminer.sources.files.columns import Source
from socialminer.sources.records import DateOrigin


@dataclass(frozen=True, slots=True)
class FileFormat:
    """`fields` has the keys of `options.FIELDS`, and may add `vendor_id`, `outlet_url` and `skip`.

    A row whose `skip` is not empty is skipped for that reason.
    """

    name: str
    signature: tuple[str, ...]
    fields: Mapping[str, Source]
    date_order: str = ""  # Holds unless a row contradicts it.
    zone: str = ""
    date_origin: DateOrigin = DateOrigin.FILE
    refusal: str = ""  # For an export that holds no articles: why, and what to download instead.
    first_cell: str = ""  # For a file without a header: an expression that its first cell matches...
    width: int = 0  # ...and its number of columns, which are then called "Column 1" and so on.
