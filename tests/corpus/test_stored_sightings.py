"""A sighting is stored as the first release stored it, or its digest would no longer match."""

from socialminer.corpus.ingest.sightings import SightingData, read_record
from socialminer.sources.records import Record


def test_a_shared_address_keeps_its_stored_key():
    stored = '{"url":"https://shop.example/kettle","borrowed_url":true}'
    record = Record(url="https://shop.example/kettle", url_is_shared=True)
    assert read_record(stored) == record
    assert SightingData.of(record, 1, False).stored == stored
