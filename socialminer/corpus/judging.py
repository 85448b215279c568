"""Which stored articles a query keeps as mentions. A preview and the recount after it both ask here."""

from django.db.models import Q

from socialminer.corpus import index
from socialminer.mining.query.parser import parse
from socialminer.mining.query.tree import exclusions


def kept_by(domain_id: int, text: str) -> Q:
    """A service that matched on text it does not return is believed, unless what it did return is excluded."""
    if not text:
        return Q(domain=domain_id)
    query = parse(text)
    believed = Q(matched_by_source=True)
    if excluded := exclusions(query):
        believed &= ~index.condition(domain_id, excluded)
    return index.condition(domain_id, query) | believed
