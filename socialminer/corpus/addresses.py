"""Whose an address is, where several texts stand at it: reviews on a product's page, or notices on a board.

Sources spell bylines and cut excerpts as they like, so one difference proves nothing. Two sightings at one address are
different texts when their author, id or day differs, and neither their words nor their headline show them to be one.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta

from socialminer.corpus.keys import may_share_address
from socialminer.corpus.names import are_strangers, channel_of
from socialminer.corpus.sightings import SightingData, as_moment, precedence
from socialminer.mining.text.titles import bare_title, copy_key
from socialminer.sources.records import KINDS_OF_SITE, Record

_WORD = re.compile(r"[^\W_]+")
_TELLING_LENGTH = 30  # Letters. Strangers may well write less than this alike.
_PIECE, _MOST_PIECES = 12, 50
_MOST_COMPARED = 8  # Keeps the work linear where thousands of rows repeat one address.


def sightings_at_shared_urls(sightings: Sequence[SightingData]) -> Iterator[int]:
    """The places of the sightings whose address is another text's. The order in which they come does not matter."""
    at_address = defaultdict(list)
    for place, seen in enumerate(sightings):
        if seen.address is not None:
            at_address[seen.address].append(place)
    for places in at_address.values():
        if len(places) == 1:
            continue
        first, *others = sorted(places, key=lambda place: precedence(sightings[place]))
        holders = [sightings[first]]
        for place in others:
            seen = sightings[place]
            if any(are_different(seen, holder) for holder in holders):
                yield place
            elif seen.record.text and len(holders) < _MOST_COMPARED:
                holders.append(seen)


def are_different(one: SightingData, other: SightingData) -> bool:
    a, b = one.record, other.record
    if a.vendor_id and a.vendor_id == b.vendor_id:
        return False
    same_source = one.source_id == other.source_id
    if same_source and a.entry_id and b.entry_id:
        return a.entry_id != b.entry_id and not _is_same_entry(a, b)

    strangers = are_strangers(a.author, b.author)
    ids = (a.vendor_id or a.local_id, b.vendor_id or b.local_id)
    other_ids = same_source and all(ids) and ids[0] != ids[1]
    has_own_page = not (may_share_address(a, one.outlet) and may_share_address(b, other.outlet))
    other_days = not has_own_page and _are_days_apart(a, b)  # An article's own page may be updated and dated anew.
    if not (strangers or other_ids or other_days):
        return False

    if not (a.text and b.text):
        said = (a.title or a.text, b.title or b.text)
        return strangers and not has_own_page and all(said) and not _are_titles_alike(*said)
    if _share_a_passage(a.text, b.text):
        return False
    channels = {channel_of(a, one.outlet), channel_of(b, other.outlet)}
    if _letters(a.text) == _letters(b.text):
        is_post = not channels <= {"", *KINDS_OF_SITE}
        if is_post or (a.published == b.published and (isinstance(a.published, datetime) or not strangers)):
            return False
    # The title of a review or a forum post is often just that of its product or thread.
    if a.rating or b.rating or channels & {"review", "forum"} or not _are_titles_alike(a.title, b.title):
        return True
    return (other_days or not copy_key(a.title)) if strangers else (other_ids and other_days)


def _is_same_entry(a: Record, b: Record) -> bool:
    """A feed that moves to other software gives all its entries new ids."""
    if a.title != b.title:
        return False
    is_edited = a.published == b.published and (a.from_page or b.from_page or _share_a_passage(a.text, b.text))
    return a.text == b.text or is_edited


def _are_days_apart(a: Record, b: Record) -> bool:
    if not (a.published and b.published):
        return False
    return abs(as_moment(a.published) - as_moment(b.published)) > timedelta(days=1)


def _are_titles_alike(a: str, b: str) -> bool:
    fewer, more = sorted((set(_WORD.findall(bare_title(title).casefold())) for title in (a, b)), key=len)
    return len(fewer & more) > 0.6 * len(fewer) or _share_a_passage(a, b)


def _share_a_passage(a: str, b: str) -> bool:
    """Whether half of the shorter text is in the longer one, as an excerpt or an earlier version would be."""
    shorter, longer = sorted((_letters(a), _letters(b)), key=len)
    if len(shorter) < _TELLING_LENGTH:
        return False
    starts = range(0, len(shorter) - _PIECE + 1, _PIECE)[:_MOST_PIECES]
    return 2 * sum(shorter[start : start + _PIECE] in longer for start in starts) > len(starts)


def _letters(text: str) -> str:
    return "".join(_WORD.findall(text.casefold()))
