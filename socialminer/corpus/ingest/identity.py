"""Deciding which sightings are one article.

1. Sightings are one article when they share a name: a service's id, a feed's id for its entry, or an address.
2. An address at which plainly different texts stand, such as a product's page with its reviews, is the name of the
   first of them alone. `are_different` decides that.
3. A sighting with no name is the same article as another only if it says the same in every way. A file's `id` must
   agree too, unless author, words and date are telling by themselves. A paper's headline needs only its outlet and day.
4. Within one file, rows with different ids are different articles, and so are short answers that nobody signed.
5. A row of a file stays the same article when the file is read again.

Sources spell bylines and cut excerpts as they like, so one difference proves nothing. Two sightings at one address are
different texts when their author, id or day differs, and neither their words nor their headline show them to be one.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta

from django.db.models import Exists, F, OuterRef

from socialminer.corpus.annotations.human_work import move_work
from socialminer.corpus.changes import Change
from socialminer.corpus.db import id_list
from socialminer.corpus.ingest import keys
from socialminer.corpus.ingest.authors_and_outlets import IN_FILE, are_strangers, channel_of, is_common, is_signed
from socialminer.corpus.ingest.keys import may_share_address
from socialminer.corpus.ingest.sightings import SightingData, as_moment, precedence, stored_sightings
from socialminer.corpus.models import Article, ArticleKey, Batch, Link, Sighting, Source, Standing
from socialminer.corpus.select import index
from socialminer.mining.text.titles import bare_title, copy_key
from socialminer.sources.dates import time_zone
from socialminer.sources.records import KINDS_OF_SITE, Record, Row

_LONGEST_SHARED_ANSWER = 200  # Characters. Two strangers do not write more than this alike.

_WORD = re.compile(r"[^\W_]+")
_TELLING_LENGTH = 30  # Letters. Strangers may well write less than this alike.
_PIECE, _MOST_PIECES = 12, 50
_MOST_COMPARED = 8  # Keeps the work linear where thousands of rows repeat one address.


@dataclass(slots=True)
class Arrival:
    """A sighting on its way to an article. Without a batch, it is a stored one that is placed again."""

    seen: SightingData
    batch: Batch | None = None
    row: int = 0  # Its place in its batch.
    sighting: int | None = None  # The stored row that it is, or that it replaces.
    article: int | None = None  # Where that row stood.
    identity: list[int] = field(init=False)

    def __post_init__(self) -> None:
        self.identity = self.seen.identity()

    def amend(self, **fields: object) -> None:
        self.seen = self.seen.amended(**fields)
        self.identity = self.seen.identity()

    @property
    def keys(self) -> list[int]:
        return [*self.identity, *self.seen.local_keys()]


@dataclass(slots=True)
class ArrivalGroup:
    """Arrivals that are one article, with the stored articles that they are too."""

    stored: set[int] = field(default_factory=set)
    members: list[Arrival] = field(default_factory=list)


def number_repeats(rows: Iterable[Row]) -> Iterator[Row]:
    """Tell apart a file's equal answers by counting them, so that an overlapping export still finds its duplicates."""
    earlier: Counter[int] = Counter()
    for row in rows:
        if isinstance(row, Record) and _may_be_repeated(row):
            said = keys.hashed(
                row.author, row.title, row.text, row.url, row.site, row.thread, row.parent, str(row.published)
            )
            row = replace(row, repeat=earlier[said]) if earlier[said] else row
            earlier[said] += 1
        yield row


def scope_bylines(rows: Iterable[Row], source: Source) -> Iterator[Row]:
    """Where no outlet tells one John from the next, the file does."""
    scope = IN_FILE + keys.file_digest(source.key)[:12]
    for row in rows:
        if isinstance(row, Record) and not (row.url or row.site) and is_common(row.author, row.channel):
            row = replace(row, author_in=scope)
        yield row


def identify(change: Change, arrivals: list[Arrival]) -> tuple[list[ArrivalGroup], dict[int, int]]:
    """The articles that the arrivals are, and the stored article of each of their keys that has one.

    An article whose sighting is read again, or loses its address, is taken apart, and its sightings are placed anew.
    """
    replaced = {arrival.sighting for arrival in arrivals if arrival.sighting}
    reopened = {arrival.article for arrival in arrivals if arrival.article}
    stored = [
        Arrival(seen, sighting=seen.pk, article=article)
        for article, sightings in stored_sightings([*reopened | _holders(change, arrivals)]).items()
        for seen in sightings
        if seen.pk not in replaced
    ]
    everyone = [*arrivals, *stored]
    for place in sightings_at_shared_urls([arrival.seen for arrival in everyone]):
        everyone[place].amend(url_is_shared=True)
        if article := everyone[place].article:
            reopened.add(article)
    if reopened:
        ArticleKey.objects.filter(article__in=id_list(reopened)).delete()
    moving = [*arrivals, *(arrival for arrival in stored if arrival.article in reopened)]
    _recognise_withdrawn_rows(change, arrivals)
    _recognise_rows_in_other_zones(change, arrivals)
    wanted = {key for arrival in moving for key in arrival.keys}
    if batch := next((arrival.batch for arrival in arrivals if arrival.sighting), None):
        # A corrected row may now look as a later row did before its correction. That one gets new keys in its turn.
        stale = Sighting.objects.filter(article=OuterRef("article"), source=batch.source_id)
        outdated = Exists(stale.exclude(batch__reading=batch.reading))
        ArticleKey.objects.filter(outdated, domain=change.domain, key__in=id_list(wanted)).delete()
    known = _known_keys(change, wanted)
    return _group(moving, known), known


def merge(change: Change, survivor: int, others: set[int]) -> None:
    """A new sighting has shown that stored articles are one. The others stay as aliases, so their ids still lead on."""
    change.include_ids([survivor, *others])
    move_work(others, survivor)
    for model in (Sighting, ArticleKey):
        model.objects.filter(article__in=others).update(article=survivor)
    Link.objects.filter(source__in=others, listed_in=None).delete()
    Link.objects.filter(source__in=others).update(source=survivor)
    Link.objects.filter(target__in=others).update(target=survivor)
    for relation in ("parent", "thread", "merged_into"):
        Article.objects.filter(**{f"{relation}__in": others}).update(**{relation: survivor})
        Article.objects.filter(pk=survivor, **{relation: F("pk")}).update(**{relation: None})
    Article.objects.filter(pk__in=others).update(merged_into=survivor, parent=None, thread=None, story=None)
    index.remove(list(others))


def _may_be_repeated(record: Record) -> bool:
    if record.local_id:
        return keys.has_telling_words(record)
    answer = record.text or (record.title if keys.is_review(record) else "")
    if record.vendor_id or not 0 < len(answer) <= _LONGEST_SHARED_ANSWER:
        return False
    # Equal to the second, it is one answer that was exported twice.
    return not is_signed(record.author) and not getattr(record.published, "second", 0)


def _known_keys(change: Change, wanted: Iterable[int]) -> dict[int, int]:
    return dict(ArticleKey.objects.filter(domain=change.domain, key__in=id_list(wanted)).values_list("key", "article"))


def _holders(change: Change, arrivals: list[Arrival]) -> set[int]:
    """The stored articles at the arrivals' addresses, except those of which nothing new is said."""
    addressed = [arrival.seen for arrival in arrivals if arrival.seen.address is not None]
    holder = _known_keys(change, {seen.address for seen in addressed if seen.address is not None})
    if not holder:
        return set()
    said = set(Sighting.objects.filter(article__in=id_list(holder.values())).values_list("article", "digest"))
    at_holders = ((holder[seen.address], seen.digest) for seen in addressed if seen.address in holder)
    return {article for article, digest in at_holders if (article, digest) not in said}


def _recognise_withdrawn_rows(change: Change, arrivals: list[Arrival]) -> None:
    """An undone file may come back under other options, which change every other key."""
    if not change.domain.articles.filter(standing=Standing.WITHDRAWN).exists():
        return
    by_row = {
        keys.row_key(arrival.batch.source.key, arrival.row): arrival
        for arrival in arrivals
        if arrival.batch and arrival.batch.source.kind == Source.FILE
    }
    stored = ArticleKey.objects.filter(domain=change.domain, key__in=id_list(by_row), article__withdrawn=True)
    for key in stored.values_list("key", flat=True):
        by_row[key].identity.append(key)


def _recognise_rows_in_other_zones(change: Change, arrivals: list[Arrival]) -> None:
    """An export must not count twice because the one that it overlaps was read in another zone."""
    timed = [
        (arrival, arrival.batch.zone, when)
        for arrival in arrivals
        if arrival.batch
        and arrival.batch.reading
        and not arrival.seen.record.vendor_id
        and arrival.seen.address is None
        and isinstance(when := arrival.seen.record.published, datetime)
    ]
    if not timed:
        return
    files = Batch.objects.filter(source__domain=change.domain, source__kind=Source.FILE)
    for zone in set(files.values_list("zone", flat=True)):
        former = {
            key: arrival
            for arrival, own_zone, when in timed
            if own_zone != zone
            for then in [when.astimezone(time_zone(own_zone)).replace(tzinfo=time_zone(zone)).astimezone(UTC)]
            for key in arrival.seen.amended(published=then).identity()
        }
        read_so = Exists(Sighting.objects.filter(article=OuterRef("article"), batch__zone=zone))
        stored = ArticleKey.objects.filter(read_so, domain=change.domain, key__in=id_list(former))
        for key in stored.values_list("key", flat=True):
            former[key].identity.append(key)


def _group(arrivals: list[Arrival], known: dict[int, int]) -> list[ArrivalGroup]:
    """Join arrivals through any chain of shared keys."""
    leader: dict[object, object] = {}

    def find(node: object) -> object:
        while (above := leader.get(node, node)) != node:
            leader[node] = node = leader.get(above, above)
        return node

    for arrival in arrivals:
        first, record = arrival.identity[0], arrival.seen.record
        others: list[object] = [*arrival.identity[1:], *((known[key],) for key in arrival.identity if key in known)]
        if arrival.article:
            # Two files that gave one row stay together when only one of them is read in another zone.
            others.append((arrival.article, record.title, record.text, record.author))
        for other in others:
            leader[find(other)] = find(first)
    groups: dict[object, ArrivalGroup] = defaultdict(ArrivalGroup)
    for arrival in arrivals:
        group = groups[find(arrival.identity[0])]
        group.stored.update(known[key] for key in arrival.identity if key in known)
        group.members.append(arrival)
    for article, heir in _heirs(arrivals).items():
        groups[find(heir.identity[0])].stored.add(article)
    return list(groups.values())


def _heirs(arrivals: list[Arrival]) -> dict[int, Arrival]:
    """An article that was taken apart keeps its id, and the work on it, with the sighting that it mostly showed."""
    heirs: dict[int, Arrival] = {}
    for arrival in sorted((one for one in arrivals if one.article), key=lambda one: precedence(one.seen)):
        heirs.setdefault(arrival.article or 0, arrival)
    return heirs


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
    if (a.vendor_id and a.vendor_id == b.vendor_id) or (keys.has_lasting_id(a) and a.local_id == b.local_id):
        return False
    same_source = one.source_id == other.source_id
    if same_source and a.entry_id and b.entry_id:
        return a.entry_id != b.entry_id and not _is_same_entry(a, b)

    strangers = are_strangers(a.author, b.author)
    ids = (a.vendor_id or a.local_id, b.vendor_id or b.local_id)
    other_ids = same_source and all(ids) and ids[0] != ids[1]
    has_own_page = not (may_share_address(a, one.outlet) and may_share_address(b, other.outlet))
    other_days = not has_own_page and _are_days_apart(a, b)  # An article's own page may be updated and dated anew.
    is_review = keys.is_review(a, one.outlet) or keys.is_review(b, other.outlet)
    # Reviews share a shop's stock phrases, so their words prove little.
    may_be_two_reviewers = is_review and (strangers or not (is_signed(a.author) and is_signed(b.author)))
    if may_be_two_reviewers and (other_days or (a.rating and b.rating and a.rating != b.rating)):
        return True
    if not (strangers or other_ids or other_days or may_be_two_reviewers):
        return False

    if not (a.text and b.text):
        said = (a.title or a.text, b.title or b.text)
        return (strangers or may_be_two_reviewers) and not has_own_page and all(said) and not _are_titles_alike(*said)
    if _share_a_passage(a.text, b.text):
        return False
    channels = {channel_of(a, one.outlet), channel_of(b, other.outlet)}
    if _letters(a.text) == _letters(b.text):
        is_post = not channels <= {"", *KINDS_OF_SITE}
        if is_post or (a.published == b.published and (isinstance(a.published, datetime) or not strangers)):
            return False
    # The title of a review or a forum post is often just that of its product or thread.
    if is_review or "forum" in channels or not _are_titles_alike(a.title, b.title):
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
