"""Editing a domain's query safely: a preview, a version with its reason, and the way back."""

from collections import Counter
from dataclasses import dataclass, replace
from datetime import date
from itertools import pairwise

from socialminer import wording
from socialminer.accounts.models import User
from socialminer.corpus import brands
from socialminer.corpus.changes import changing, locked
from socialminer.corpus.domains import set_query
from socialminer.corpus.import_filters import (
    decided_by_brand,
    filter_sources,
    filterable_imports,
    filtered_imports,
    follow_brands,
)
from socialminer.corpus.ingest.keys import hashed
from socialminer.corpus.models import Domain, QueryEdit, QueryVersion, Source
from socialminer.corpus.select.selection import Selection
from socialminer.errors import UserError
from socialminer.mining.query import compose
from socialminer.mining.query.parser import parse
from socialminer.mining.query.tree import wanted_parts

LONGEST_REASON = 500


@dataclass(frozen=True)
class Draft:
    """A query that might become the domain's. `imports` are the sources, taken in whole, that it would filter too."""

    domain: Domain
    text: str
    imports: frozenset[int] = frozenset()

    @property
    def leaving(self) -> Selection:
        now, decided = filtered_imports(self.domain), decided_by_brand(self.domain)
        starting, ending = tuple(sorted(self.imports - now - decided)), tuple(sorted(now - self.imports - decided))
        return Selection(self.domain, moves="leaving", draft=self.text, filtering=starting, unfiltering=ending)

    @property
    def arriving(self) -> Selection:
        return self.leaving.but(moves="arriving")

    @property
    def is_current(self) -> bool:
        return self.text == self.domain.query_text and self.imports == filtered_imports(self.domain)

    @property
    def fingerprint(self) -> str:
        """Tells whether a preview was of this very draft, and of the version that is still current."""
        return str(hashed(self.text, str(sorted(self.imports)), str(version_number(self.domain))))

    def check(self) -> None:
        if not self.text:
            if self.domain.sources.filter(filtered=True).exclude(kind=Source.FILE).exists():
                raise UserError("This domain collects articles, which takes a query.")
            return
        parse(self.text)
        # With the query taken away in between, the people's choices are still those made under the last one.
        if last := self.domain.query_versions.exclude(text="").order_by("number").last():
            own = replace(brands.brands_of(self.domain)[0], query_text=last.text)
            brands.check_same_company(self.domain, own, self.domain.name, self.text)
        shared = brands.exclusions_in(self.text)
        for rival in self.domain.rivals.all():
            parse(compose.without(rival.query, shared))
            if brands.is_shut_out(rival.query, self.text):
                raise UserError(f"Rivals share this query’s exclusions, and these would exclude all of “{rival}”.")


def draft_of(domain: Domain, text: str, *, with_imports: bool) -> Draft:
    imports = filterable_imports(domain) if with_imports else frozenset()
    return Draft(domain, text.replace("\r\n", "\n").replace("\0", "").strip(), imports)


def draft_of_version(domain: Domain, number: int) -> Draft:
    """The query as it was at that version. Version 0 is the time before any."""
    version = domain.query_versions.filter(number=number).first()
    if number and version is None:
        raise UserError(f"This query has no version {number}.")
    return Draft(domain, version.text if version else "", filtered_imports(domain, number))


def save_draft(draft: Draft, *, reason: str, by: User | None, recount: bool = True) -> QueryEdit:
    """Make it the next version. Without `recount`, stored articles keep their standing."""
    domain, reason = draft.domain, " ".join(reason.replace("\0", "").split())
    if not 0 < len(reason) <= LONGEST_REASON:
        raise UserError(f"Give a reason of up to {LONGEST_REASON} characters, for whoever reads the history.")
    with locked(domain):
        domain.refresh_from_db()
        draft.check()
        moving = draft.leaving
        if not recount and (moving.filtering or moving.unfiltering):
            raise UserError("Imported articles are all in the past, so changing how they are filtered takes a recount.")
        left, arrived = (moving.count(), draft.arriving.count()) if recount else (0, 0)
        if draft.is_current and not left and not arrived:
            raise UserError("That is the current query, so there is nothing to save.")
        with changing(domain) as change:
            filter_sources(change, moving.filtering, moving.unfiltering)
        set_query(domain, draft.text, reason=reason, by=by, recount=recount, always=True)
        return QueryEdit.objects.create(
            version=domain.query_versions.latest("number"),
            recounted=recount,
            left=left,
            arrived=arrived,
            filtered_imports=sorted(draft.imports),
        )


def save_swap(domain: Domain, text: str, *, reason: str, by: User | None) -> QueryEdit:
    """The next version, once the own brand and a rival have changed places. The caller holds the domain's lock."""
    mentions = Selection(domain).articles().values_list("pk", flat=True)
    before = set(mentions.all())
    set_query(domain, text, reason=reason, by=by, always=True)
    with changing(domain) as change:
        follow_brands(change)
    after = set(mentions.all())
    return QueryEdit.objects.create(
        version=domain.query_versions.latest("number"),
        recounted=True,
        left=len(before - after),
        arrived=len(after - before),
        filtered_imports=sorted(filtered_imports(domain)),
        swapped=True,
    )


def changes_one_brand(before: str, after: str) -> bool:
    """Whether an edit touches more than the exclusions, which all brands share."""
    return not before or not after or wanted_parts(parse(before)) != wanted_parts(parse(after))


def one_sided_edits(domain: Domain, since: date) -> list[tuple[date, str]]:
    """The days from `since` on when one brand's words changed while it had rivals, and that brand's name."""
    own, *rivals = brands.brands_of(domain)
    edits = [(one.rival.edited_at, one.name) for one in rivals if one.rival and one.rival.edited_at]
    compared_since = min((one.rival.created_at for one in rivals if one.rival), default=None)
    for newer, older in pairwise(versions(domain)):
        if hasattr(newer, "edit") and newer.edit.swapped:
            continue
        if compared_since and newer.created_at > compared_since and changes_one_brand(older.text, newer.text):
            edits.append((newer.created_at, own.name))
    days = {(moment.astimezone(domain.zone).date(), name) for moment, name in edits}
    edited = Counter(day for day, _ in days)
    return sorted((day, name) for day, name in days if day >= since and edited[day] <= len(rivals))


def version_number(domain: Domain) -> int:
    return domain.query.number if domain.query else 0


def versions(domain: Domain) -> list[QueryVersion]:
    return list(domain.query_versions.select_related("created_by", "edit").order_by("-number"))


def chart_notes(domain: Domain) -> list[tuple[date, str]]:
    """The days on which the query was edited, earliest first."""
    notes = []
    for version in reversed(versions(domain)):
        edit = getattr(version, "edit", None)
        # A first query that recounts nothing changes no count: only imports can have come before it.
        if version.number > 1 or (edit and edit.recounted):
            scope = "earlier days were not recounted" if edit and not edit.recounted else "all days recounted"
            reason = f": {version.reason}" if version.reason else ""
            notes.append((version.created_at.astimezone(domain.zone).date(), f"Query edited ({scope}){reason}"))
    return notes


def closing_note(domain: Domain, last_day: date) -> str:
    """For a chart that ends with the domain's articles: the latest edit since then, which has no day on it."""
    later = [(day, text) for day, text in chart_notes(domain) if day > last_day]
    if not later or domain.days.filter(date__gt=last_day, mentions__gt=0).exists():
        return ""
    return f"Later, on {wording.day(later[-1][0])}. {later[-1][1]}"
