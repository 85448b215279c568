"""Outlets and authors, found or created by key."""

import re
from collections.abc import Iterable

from django.db.models import OuterRef, Subquery

from socialminer.corpus.db import chunks, insert_rows, reserve_ids, update_rows
from socialminer.corpus.models import Author, BlogrollLink, Domain, Outlet
from socialminer.sources.outlets import OutletRef, outlet_of
from socialminer.sources.records import KINDS_OF_SITE, Record

# PostgreSQL cannot index much longer values.
_LONGEST_KEY = 400
_NOBODY = {
    *("", "-", "[deleted]", "[removed]", "deleted", "anonymous", "anon", "unknown", "n/a", "none", "null"),
    *("a google user", "amazon customer", "kindle customer", "anonymous user", "anonym", "anonyme", "anónimo"),
}
# A byline with one of these words names a post that every outlet has, and no person.
_ROLES = {
    *("admin", "administrator", "webmaster", "moderator", "root", "user", "author", "guest", "contributor"),
    *("staff", "editor", "editors", "editorial", "reporter", "correspondent", "team", "desk", "newsroom"),
    *("redaktion", "rédaction", "redacción", "redação", "redazione", "redactie"),
}
_WORD = re.compile(r"[^\W_]+")
_AT = " @ "
IN_FILE = "file:"


def author_key(name: str, channel: str, outlet: str = "") -> str:
    """Who a byline means, given the key of its outlet. Empty if it names nobody.

    On a network, a name is an account there and nowhere else. On blogs, forums and review sites anybody may take any
    name, so it counts within its outlet. Elsewhere only roles and lone first names do: a journalist writes for many.
    """
    folded = _folded(name)
    if folded in _NOBODY:
        return ""
    if channel and channel not in KINDS_OF_SITE:
        return f"{channel}:{folded}"[:_LONGEST_KEY]
    is_local = channel in ("blog", "forum", "review") or is_common(name, channel)
    return (folded + _AT + outlet if outlet and is_local else folded)[:_LONGEST_KEY]


def is_common(name: str, channel: str) -> bool:
    """Whether it is a role or a lone first name. In the news, one word is mostly an agency."""
    return (channel != "news" and name.isalpha() and name.istitle()) or not _ROLES.isdisjoint(_folded(name).split())


def byline_key(record: Record, outlet: OutletRef | None = None) -> str:
    """The `author_key` of a record. Pass its outlet if that is settled already."""
    outlet = outlet or outlet_of(record.url, record.site, record.outlet_url)
    return author_key(record.author, channel_of(record, outlet), outlet_key(outlet) if outlet else record.author_in)


def unscoped(key: str) -> str:
    """An author's key without its outlet, as stores and frozen reports of format 1 hold it."""
    return key.partition(_AT)[0]


def in_any_file(key: str) -> str:
    """How the keys of this byline begin where it counts within a file."""
    return f"{key}{_AT}{IN_FILE}"


def is_signed(name: str) -> bool:
    return _folded(name) not in _NOBODY


def are_strangers(one: str, other: str) -> bool:
    """Whether two bylines name different people. "By Ann Lee", "Ann Lee, Reuters" and "@annlee" do not."""
    if not (is_signed(one) and is_signed(other)):
        return False
    fewer, more = sorted((_WORD.findall(name.casefold()) for name in (one, other)), key=len)
    return "".join(fewer) != "".join(more) and not (len(fewer) > 1 and set(fewer) - {"by"} <= set(more))


def _folded(name: str) -> str:
    return " ".join(name.casefold().split()).removeprefix("@")


def channel_of(record: Record, outlet: OutletRef | None) -> str:
    return record.channel or (outlet.channel if outlet else "")


def outlet_key(outlet: OutletRef) -> str:
    return outlet.key[:_LONGEST_KEY]


def author_ids(domain: Domain, names_by_key: Iterable[tuple[str, str]]) -> dict[str, int]:
    return _find_or_create(Author, domain, ["name"], [(key, (name,)) for key, name in names_by_key if key])[0]


def outlet_ids(domain: Domain, outlets: Iterable[OutletRef]) -> dict[str, int]:
    """Ids by `outlet_key`. A new outlet gains the blogroll links that were waiting for it."""
    rows = [(outlet_key(outlet), (outlet.name, outlet.host, outlet.url)) for outlet in set(outlets)]
    ids, created = _find_or_create(Outlet, domain, ["name", "host", "url"], rows)
    for chunk in chunks(created):
        connect_blogrolls(domain, chunk)
    return ids


def connect_blogrolls(domain: Domain, target_keys: list[str]) -> None:
    target = Outlet.objects.filter(domain=domain, key=OuterRef("target_key")).values("pk")
    BlogrollLink.objects.filter(domain=domain, target_key__in=target_keys).update(target=Subquery(target))


def _find_or_create(
    model: type[Author] | type[Outlet], domain: Domain, names: list[str], rows: Iterable[tuple[str, tuple[str, ...]]]
) -> tuple[dict[str, int], list[str]]:
    best: dict[str, tuple[str, ...]] = {}
    for key, values in rows:
        best[key] = min(values, best.get(key, values), key=preference)
    ids, renamed = {}, []
    for chunk in chunks(best):
        for pk, key, *stored in model.objects.filter(domain=domain, key__in=chunk).values_list("pk", "key", *names):
            ids[key] = pk
            if preference(best[key]) < preference(tuple(stored)):
                renamed.append((*best[key], pk))
    update_rows(model, names, renamed)
    created = sorted(best.keys() - ids.keys())  # Ties in rankings go by id, which must not be left to chance.
    ids.update(zip(created, reserve_ids(model, len(created)), strict=True))
    insert_rows(model, ["id", "domain", "key", *names], [(ids[key], domain.pk, key, *best[key]) for key in created])
    return ids, created


def preference(values: tuple[str, ...]) -> tuple[bool, tuple[str, ...]]:
    """A fixed order among spellings, so that the one shown does not depend on which came first. Names beat hosts."""
    return values[0].islower(), values
