"""The names by which an article is recognised again, each hashed to 64 bits."""

import re
from datetime import datetime
from hashlib import blake2b

from socialminer.corpus.ingest.authors_and_outlets import channel_of, is_signed
from socialminer.corpus.models import Link
from socialminer.mining.text.titles import copy_key
from socialminer.sources.outlets import OutletRef
from socialminer.sources.records import Record
from socialminer.sources.urls import canonical_url, is_home_page, is_url

_TELLING_TEXT = 40  # Characters.
# Long, and with letters and digits mixed throughout, unlike "survey-2024-wave-0001".
_LASTING_ID = re.compile(r"(?=(?:.*?\d[a-zA-Z]|.*?[a-zA-Z]\d){2})\S{16,200}")


def hashed(*parts: str) -> int:
    digest = blake2b("\x1f".join(parts).encode(errors="replace"), digest_size=8).digest()
    return int.from_bytes(digest, signed=True)


def url_key(url: str) -> int | None:
    canonical = canonical_url(url) if url else ""
    return hashed("url", canonical) if canonical else None


def vendor_key(vendor_id: str) -> int:
    return hashed("vendor", vendor_id)


def local_key(source_id: int, local_id: str) -> int:
    return hashed("local", str(source_id), local_id)


def file_digest(source_key: str) -> str:
    """The same for a file whichever source it is imported as."""
    return source_key.rpartition("/")[2].partition(":")[0]


def row_key(source_key: str, row: int) -> int:
    return hashed("row", file_digest(source_key), str(row))


def person_key(author_key: str) -> int:
    return hashed("person", author_key)


def namesake_key(name_key: str) -> int:
    """Stores of format 1 knew an author by name alone, and their tombstones hold this."""
    return hashed("author", name_key)


def answered(record: Record) -> list[tuple[Link.Kind, str]]:
    """What the record replies to. Openers often name themselves as their thread or parent."""
    own = ("", record.local_id, record.vendor_id, *(() if record.local_id or record.vendor_id else (record.url,)))
    found = [(Link.Kind.PARENT, record.parent), (Link.Kind.THREAD, record.thread)]
    names_itself = record.url and record.parent in ("", record.url) and record.title
    return [(kind, name) for kind, name in found if name not in own and not (names_itself and name == record.url)]


def reference_key(record: Record, name: str, source_id: int) -> int | None:
    """The key of the article that `record` calls `name`."""
    if _is_local(record, name):
        return local_key(source_id, name)
    return url_key(name) if is_url(name) else vendor_key(name)


def address_key(record: Record) -> int | None:
    """The key of the record's URL, unless that URL may stand for something else as well."""
    if not record.url or record.url_is_shared or is_home_page(record.url):
        return None
    address = url_key(record.url)
    # A comment is often given the address of its thread.
    if (record.parent or record.thread) and any(url_key(name) == address for _, name in answered(record)):
        return None
    return address


def may_share_address(record: Record, outlet: OutletRef | None) -> bool:
    """News, blog posts and posts on a network have a page each. Anything else may stand on one among others."""
    return channel_of(record, outlet) in ("", "forum", "review")


def is_review(record: Record, outlet: OutletRef | None = None) -> bool:
    return bool(record.rating) or channel_of(record, outlet) == "review"


def identity_keys(record: Record, address: int | None, outlet: OutletRef | None, source_id: int) -> list[int]:
    """Two records that share any of these are one article."""
    keys = [] if address is None else [address]
    aliases = () if record.url_is_shared else record.aliases
    keys += [key for alias in aliases if not is_home_page(alias) and (key := url_key(alias)) is not None]
    if record.vendor_id:
        keys.append(vendor_key(record.vendor_id))
    elif not keys or (record.text and may_share_address(record, outlet)):
        keys.append(content_key(record, outlet))
    if record.entry_id:
        keys.append(hashed("entry", str(source_id), record.entry_id))
    if not record.vendor_id:
        if has_telling_words(record):
            # Each export may number its rows afresh.
            place = (outlet.key if outlet else "", canonical_url(record.url), record.author.casefold())
            keys.append(hashed("words", *place, record.title, record.text, _moment(record), str(record.repeat)))
        if has_lasting_id(record):
            keys.append(hashed("id", record.local_id, record.author.casefold()))
    return keys


def has_telling_words(record: Record) -> bool:
    """Whether no other text is likely to have its words, author and date."""
    is_telling = len(record.text) >= _TELLING_TEXT or bool(record.text and is_signed(record.author))
    return is_telling and bool(record.published) and not (record.parent or record.thread)


def has_lasting_id(record: Record) -> bool:
    """An id as services make them. With the same author, it is the same text in any file, edited or not."""
    return bool(_LASTING_ID.fullmatch(record.local_id)) and is_signed(record.author)


def _is_local(record: Record, name: str) -> bool:
    if is_url(name):
        return is_url(record.local_id)
    return not record.vendor_id or (bool(record.local_id) and ":" not in name)


def content_key(record: Record, outlet: OutletRef | None) -> int:
    when = record.published
    # Two people may well give one title to their reviews or forum posts; a paper does not to two of its articles.
    is_headline = record.channel == "news" or not (record.text or record.author)
    is_named = record.local_id or record.parent or record.thread
    if outlet and when and is_headline and not is_named and copy_key(record.title, outlet.name):
        day = when.date() if isinstance(when, datetime) else when
        return hashed("headline", outlet.key, record.title.casefold(), str(day))
    # With so little to go by, only a row that is the same in every way is the same article.
    said = (record.title, record.text, record.author, outlet.key if outlet else "", canonical_url(record.url))
    repeat = [str(record.repeat)] if record.repeat and not record.local_id else []
    return hashed("content", record.local_id, *said, _moment(record), record.thread, record.parent, *repeat)


def _moment(record: Record) -> str:
    return str(record.published.timestamp() if isinstance(record.published, datetime) else record.published)
