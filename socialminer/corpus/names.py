"""Outlets and authors, found or created by key."""

from collections.abc import Iterable

from django.db.models import OuterRef, Subquery

from socialminer.corpus.bulk import chunks, insert_rows, reserve_ids, update_rows
from socialminer.corpus.models import Author, BlogrollLink, Domain, Outlet
from socialminer.sources.outlets import OutletRef
from socialminer.sources.records import Record

# PostgreSQL cannot index much longer values.
_LONGEST_KEY = 400
_NOBODY = {"", "-", "[deleted]", "[removed]", "deleted", "anonymous", "anon", "unknown", "n/a", "none", "null"}
# On a network, a name is an account there and nowhere else; in these, it is a byline.
_BYLINE_CHANNELS = {"", "news", "blog", "forum", "review"}


def author_key(name: str, channel: str) -> str:
    """Empty for a byline that names nobody."""
    folded = " ".join(name.casefold().split()).removeprefix("@")
    if folded in _NOBODY:
        return ""
    return (folded if channel in _BYLINE_CHANNELS else f"{channel}:{folded}")[:_LONGEST_KEY]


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
    created = [key for key in best if key not in ids]
    ids.update(zip(created, reserve_ids(model, len(created)), strict=True))
    insert_rows(model, ["id", "domain", "key", *names], [(ids[key], domain.pk, key, *best[key]) for key in created])
    return ids, created


def preference(values: tuple[str, ...]) -> tuple[bool, tuple[str, ...]]:
    """A fixed order among spellings, so that the one shown does not depend on which came first. Names beat hosts."""
    return values[0].islower(), values
