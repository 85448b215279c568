"""Rows whose address is not their own: reviews under their product's page, comments under their post's."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from socialminer.sources.files.cells import given_id
from socialminer.sources.files.table import Table
from socialminer.sources.urls import canonical_url

_LEAST_UNSIGNED = 3  # Two unsigned texts at one address may be one article before and after an update.
_TELLING_ID = 6  # An id this long is not in an address by chance.


def borrowers(tables: Sequence[Table], replies: Sequence[dict[int, set[str]]]) -> list[set[int]]:
    """The positions of such rows in each table. `replies` has, by position, the ids that each reply answers."""
    found = [set(_crowded(table, answering)) for table, answering in zip(tables, replies, strict=True)]
    if not any(replies):
        return found
    rows = [
        (number, position, given_id(own), canonical_url(url))
        for number, table in enumerate(tables)
        for position, (own, url) in table.picked("id", "url")
        if url
    ]
    addressed = {own for _, _, own, _ in rows}
    holders = Counter(address for _, address in {(own or position, address) for _, position, own, address in rows})
    for number, position, own, address in rows:
        answered = replies[number].get(position)
        if not answered or "#" in address or (len(own) >= _TELLING_ID and own in address):
            continue
        # Without the row that it answers, a lone address may well be that row's.
        if holders[address] > 1 or addressed.isdisjoint(answered):
            found[number].add(position)
    return found


def _crowded(table: Table, replies: dict[int, set[str]]) -> Iterator[int]:
    """Rows at an address where several people wrote different things."""
    repeated = {url for url, count in Counter(url for _, url in table.column("url")).items() if url and count > 1}
    if not repeated or "text" not in table.fields:
        return
    pages = defaultdict(list)
    for position, (url, *said) in table.picked("url", "author", "title", "text"):
        if url in repeated and position not in replies:
            pages[url].append((position, *said))
    for rows in pages.values():
        positions, *columns = zip(*rows, strict=True)
        authors, titles, texts = (len({value.casefold() for value in column if value}) for column in columns)
        if (authors > 1 and texts > 1) or (not authors and texts >= _LEAST_UNSIGNED and titles != 1):
            yield from positions
