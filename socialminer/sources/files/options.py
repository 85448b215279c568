"""What an analyst can say about a file."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any

from socialminer.errors import UserError
from socialminer.sources.dates import DateOrder, time_zone
from socialminer.sources.records import KINDS_OF_SITE

FIELDS = {
    "title": "Title",
    "text": "Text",
    "url": "Address",
    "published": "Date",
    "time": "Time, if apart from the date",
    "site": "Outlet",
    "author": "Author",
    "rating": "Rating",
    "engagement": "Engagement",
    "links": "Links",
    "id": "Id",
    "thread": "Thread",
    "parent": "Parent",
    "channel": "Channel",
    "language": "Language",
    "country": "Country",
    "sentiment": "Sentiment",
    "brand": "Brand",
}


@dataclass(frozen=True, slots=True)
class ReadOptions:
    """An empty value leaves the choice to the file and its format."""

    zone: str = ""  # For times that state none. It outranks the zone that a vendor is known to write.
    date_order: str = ""  # A DateOrder.
    encoding: str = ""
    columns: tuple[tuple[str, str], ...] = ()  # (field, column). An empty column leaves the field unread.
    sheet: str = ""
    channel: str = ""  # For articles whose channel neither their row nor their host tells.
    local_zone: str = ""  # The domain's, for times whose zone nothing else tells. Empty is UTC.
    saved_from: str = ""  # The file whose saved layout these choices are.

    def __post_init__(self) -> None:
        for zone in filter(None, (self.zone, self.local_zone)):
            time_zone(zone)
        if self.date_order and self.date_order not in list(DateOrder):
            raise UserError(f"The date order must be one of {', '.join(DateOrder)}.")
        if self.channel and self.channel not in KINDS_OF_SITE:
            raise UserError(f"The channel must be one of {', '.join(KINDS_OF_SITE)}.")
        for field, _ in self.columns:
            if field not in FIELDS:
                raise UserError(f"There is no field “{field}”: choose from {', '.join(FIELDS)}.")
        try:
            "a".encode(self.encoding or "utf-8")
        except (LookupError, ValueError):
            raise UserError(f"“{self.encoding}” is no text encoding: try utf-8, utf-16 or windows-1252.") from None

    def to_json(self) -> dict[str, Any]:
        return asdict(self) | {"columns": dict(self.columns)}

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> "ReadOptions":
        return cls(**{**data, "columns": tuple(dict(data.get("columns", ())).items())})
