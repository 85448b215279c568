"""Rows whose address is not their own: reviews under their product's page, comments under their post's."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from socialminer.sources.files.cells import given_id
from socialminer.sources.files.table import FileTable
from socialminer.sources.urls import canonical_url

_LEAST_UNSIGNED = 3  # Two unsigned texts at one address may be one article before and after an update.
_TELLING_ID = 6  # An id this long is not in an address by chance.


def rows_at_shared_urls(tables: Sequence[FileTable], replies: Sequence[dict[int, set[str]]]) -> list[set[int]]:
    """The positions of such rows in each table. `replies` has, by position, the ids that each reply answers."""
    found = [set(_crowded(table, answering)) for table, answering in zip(tables, replies, strict=True)]
    if not any(replies):
        return found
    addressed: set[str] = set()
    first_holder: dict[str, str | int] = {}
    shared: set[str] = set()
    suspects = []
    for number, table in enumerate(tables):
        for position, (own, url) in table.picked("id", "url"):
            if not url:
                continue
            own, address = given_id(own), canonical_url(url)
            addressed.add(own)
            if first_holder.setdefault(address, own or position) != (own or position):
                shared.add(address)
            if position in replies[number] and "#" not in address and not (len(own) >= _TELLING_ID and own in address):
                suspects.append((number, position, address))
    for number, position, address in suspects:
        # Without the row that it answers, a lone address may well be that row's.
        if address in shared or addressed.isdisjoint(replies[number][position]):
            found[number].add(position)
    return found


def _crowded(table: FileTable, replies: dict[int, set[str]]) -> Iterator[int]:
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
