"""The names by which an article is recognised again, each hashed to 64 bits."""

from datetime import datetime
from hashlib import blake2b

from socialminer.corpus.models import Link
from socialminer.mining.text.titles import copy_key
from socialminer.sources.outlets import OutletRef
from socialminer.sources.records import Record
from socialminer.sources.urls import canonical_url, is_home_page, is_url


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


def person_key(author_key: str) -> int:
    return hashed("author", author_key)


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
    if not record.url or record.borrowed_url or is_home_page(record.url):
        return None
    address = url_key(record.url)
    # A comment is often given the address of its thread.
    if (record.parent or record.thread) and any(url_key(name) == address for _, name in answered(record)):
        return None
    return address


def identity_keys(record: Record, address: int | None, outlet: OutletRef | None) -> list[int]:
    """Two records that share any of these are one article."""
    keys = [] if address is None else [address]
    keys += [key for alias in record.aliases if not is_home_page(alias) and (key := url_key(alias)) is not None]
    if record.vendor_id:
        keys.append(vendor_key(record.vendor_id))
    return keys or [_content_key(record, outlet)]


def _is_local(record: Record, name: str) -> bool:
    if is_url(name):
        return is_url(record.local_id)
    return not record.vendor_id or (bool(record.local_id) and ":" not in name)


def _content_key(record: Record, outlet: OutletRef | None) -> int:
    when = record.published
    # Two people may well give one title to their reviews or forum posts; a paper does not to two of its articles.
    is_headline = record.channel == "news" or not (record.text or record.author)
    is_named = record.local_id or record.parent or record.thread
    if outlet and when and is_headline and not is_named and copy_key(record.title, outlet.name):
        day = when.date() if isinstance(when, datetime) else when
        return hashed("headline", outlet.key, record.title.casefold(), str(day))
    # With so little to go by, only a row that is the same in every way is the same article.
    said = (record.title, record.text, record.author, outlet.key if outlet else "", canonical_url(record.url))
    moment = when.timestamp() if isinstance(when, datetime) else when
    return hashed("content", record.local_id, *said, str(moment), record.thread, record.parent)
