"""What a study is about."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any
from urllib.parse import urlencode

from socialminer.corpus.models import Domain
from socialminer.corpus.select.selection import Selection
from socialminer.errors import UserError, about_field
from socialminer.mining.conversations.types import ALGORITHM_VERSION, METHODS, check_rank
from socialminer.mining.query.parser import parse


@dataclass(frozen=True)
class Scope:
    """A selection and how to analyse it. Like a selection, it round-trips through a URL."""

    selection: Selection
    method: str = "default"
    rank: int | None = None
    community: int | None = None  # Narrows it to the community that holds this thread.

    def __post_init__(self) -> None:
        if self.method not in METHODS:
            raise UserError(f"The method must be {' or '.join(METHODS)}.")
        with about_field("rank"):
            check_rank(self.rank)
        if self.selection.query:  # Otherwise only the job would find the fault.
            with about_field("q"):
                parse(self.selection.query)

    @classmethod
    def from_params(cls, domain: Domain, params: Mapping[str, Any]) -> "Scope":
        selection = Selection.from_params(domain, params)
        return cls(selection, params.get("method") or "default", _number(params, "rank"), _number(params, "community"))

    def params(self) -> dict[str, str]:
        own = {"method": self.method != "default" and self.method, "rank": self.rank, "community": self.community}
        return self.selection.params() | {name: str(value) for name, value in own.items() if value}

    def query_string(self) -> str:
        return urlencode(self.params())

    def but(self, **changes: Any) -> "Scope":
        return replace(self, **changes)

    @property
    def domain(self) -> Domain:
        return self.selection.domain

    @property
    def key(self) -> str:
        return f"{self.domain.pk}:{hashlib.sha256(self.query_string().encode()).hexdigest()[:32]}"

    def version(self) -> str:
        """Changes whenever the findings might."""
        version = f"{ALGORITHM_VERSION}:{self.domain.revision}"
        if not self.selection.without("start", "end", "query").params():
            return version
        # Stories, tags and the like move without a new revision.
        ids = self.selection.table().ids
        return f"{version}:{len(ids)}:{ids.sum(dtype=int)}"


def _number(params: Mapping[str, Any], name: str) -> int | None:
    text = str(params.get(name) or "").strip()
    if text and not (text.isdecimal() and len(text) < 18):
        raise UserError(f"“{text[:80]}” is no valid value for “{name}”.", field=name)
    return int(text) if text else None
