"""Which stored articles a query keeps as mentions. A preview and the recount after it both ask here."""

from socialminer.corpus import clauses
from socialminer.corpus.clauses import Clause
from socialminer.mining.query.parser import parse
from socialminer.mining.query.tree import exclusions


def kept_by(domain_id: int, text: str) -> Clause:
    """A service that matched on text it does not return is believed, unless what it did return is excluded."""
    if not text:
        return clauses.EVERYTHING
    query = parse(text)
    believed = clauses.flagged("matched_by_source")
    if excluded := exclusions(query):
        believed &= ~clauses.matching(domain_id, excluded)
    return clauses.matching(domain_id, query) | believed
