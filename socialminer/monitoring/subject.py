"""What a domain collects: its own brand and its rivals."""

from dataclasses import dataclass, replace

from socialminer.corpus.brands import collection_queries
from socialminer.corpus.models import Domain
from socialminer.mining.query.broad import branches
from socialminer.mining.query.matcher import Candidate, is_excluded, matches
from socialminer.mining.query.parser import parse
from socialminer.mining.query.tree import Query
from socialminer.sources.outlets import outlet_of
from socialminer.sources.records import Record


@dataclass(frozen=True, slots=True)
class Subject:
    queries: dict[str, Query]  # By brand. Without the own brand's, everything is a mention.

    @classmethod
    def of(cls, domain: Domain) -> "Subject":
        return cls({brand: parse(text) for brand, _, text in collection_queries(domain)})

    def wants(self, record: Record) -> bool:
        if record.rejected or "" not in self.queries:
            return not record.rejected
        candidate = self._candidate(record)
        if record.matched_by_source and not is_excluded(self.queries[""], candidate):
            return True
        return any(matches(query, candidate) for query in self.queries.values())

    def trusting(self, record: Record, brand: str) -> Record:
        """Take a service's word for a match only if it searched for the own brand, and the unseen text could settle it.

        No text makes up for a wrong `site:` or `title:`. Exclusions are left to the corpus, so that they can be undone.
        """
        query = self.queries.get("")
        if not (record.matched_by_source and query):
            return record
        texts = (f"{record.text}\n{' '.join(words)}" for words in branches(query))
        candidates = (self._candidate(replace(record, text=text)) for text in texts)
        could_match = any(matches(query, one) or is_excluded(query, one) for one in candidates)
        return replace(record, matched_by_source=could_match and not brand)

    def _candidate(self, record: Record) -> Candidate:
        language = record.language
        if not language and any("lang" in query.text.lower() for query in self.queries.values()):
            from socialminer.mining.text.language import detect_languages

            language = detect_languages([f"{record.title} {record.text[:300]}"])[0]
        outlet = outlet_of(record.url, record.site, record.outlet_url)
        return Candidate(record.title, record.text, outlet.host if outlet else "", record.author, language)
