"""A domain's own brand and its rivals. An article is a brand's when its stored text matches that brand's query."""

from dataclasses import dataclass
from itertools import combinations

from django.utils import timezone

from socialminer.corpus.changes import changing
from socialminer.corpus.models import Domain
from socialminer.corpus.remembering import remembered
from socialminer.corpus.workbench.models import Rival
from socialminer.errors import UserError
from socialminer.mining.query import compose
from socialminer.mining.query.broad import branches
from socialminer.mining.query.matcher import Candidate, is_excluded, spans
from socialminer.mining.query.parser import parse
from socialminer.mining.query.tree import Query, all_of, any_of, exclusions

MOST_RIVALS = 7

# Values of `Selection.brand`, besides a rival's id.
OWN, ANY, SEVERAL = "own", "any", "several"


@dataclass(frozen=True)
class Brand:
    key: str  # OWN, or the rival's id.
    name: str
    query_text: str  # A rival's includes the shared exclusions.
    rival: Rival | None = None

    @property
    def collection_key(self) -> str:
        return self.key if self.rival else ""


@remembered
def brands_of(domain: Domain) -> list[Brand]:
    """The own brand first. In a domain with no query, it is whatever mentions the domain's name."""
    own = Brand(OWN, _own_name(domain), domain.query_text or compose.quote(domain.name) or "brand")
    shared = exclusions_in(domain.query_text)
    rivals = domain.rivals.order_by("pk")
    return [own, *(Brand(str(one.pk), one.name, compose.without(one.query, shared), one) for one in rivals)]


def collection_queries(domain: Domain) -> list[tuple[str, str, str]]:
    """The key, name and query of each brand to collect for. The own brand's key is empty."""
    wanted = (brand for brand in brands_of(domain) if brand.rival or domain.query_text)
    return [(brand.collection_key, brand.name, brand.query_text) for brand in wanted]


def exclusions_in(text: str) -> str:
    """What a domain's query excludes, as a query. Rivals share it, so the one list is versioned and previewed."""
    excluded = exclusions(parse(text)) if text else None
    return compose.written(excluded.root) if excluded else ""


def brand_query(domain: Domain, key: str) -> Query:
    roots = {brand.key: parse(brand.query_text).root for brand in brands_of(domain)}
    if key == ANY:
        return Query(any_of(roots.values()))
    if key == SEVERAL and len(roots) > 1:
        return Query(any_of(map(all_of, combinations(roots.values(), 2))))
    if key not in roots:
        raise UserError("That brand is no longer compared in this domain.")
    return Query(roots[key])


def save_rival(domain: Domain, name: str, query: str, rival: Rival | None = None) -> Rival:
    """Add a rival, or change the given one. Monitoring collects and back-fills whatever query is new to it."""
    name, query = " ".join(name.split()), query.strip()
    rival = rival or Rival(domain=domain, query=query)
    with changing(domain) as change:
        _check(change.domain, name, query, rival)
        if parse(query) != parse(rival.query):
            rival.edited_at = timezone.now()
        rival.name, rival.query = name, query
        rival.save()
        change.happened = True
    return rival


def remove_rival(rival: Rival) -> None:
    """Its articles stay stored, off the query, and count again if it is added back."""
    with changing(rival.domain) as change:
        rival.delete()
        change.happened = True


def _own_name(domain: Domain) -> str:
    """A domain called "Consoles 2014" goes by the first word of its query."""
    query = parse(domain.query_text) if domain.query_text else None
    if query is None or spans(query, domain.name, is_title=True):
        return domain.name
    return next(iter(compose.keywords(query)), domain.name)


def _check(domain: Domain, name: str, query: str, rival: Rival) -> None:
    others = [brand for brand in brands_of(domain) if brand.key != str(rival.pk)]
    if not 0 < len(name) <= 100 or not name.isprintable():
        raise UserError("A rival needs a name of 1 to 100 characters.")
    if name.casefold() in {brand.name.casefold() for brand in others}:
        raise UserError(f"There is already a brand called “{name}”.")
    if len(others) > MOST_RIVALS:
        raise UserError(f"A domain can have at most {MOST_RIVALS} rivals.")
    if not branches(parse(query)):
        raise UserError("A rival’s query needs at least one word to look for.")
    parse(compose.without(query, exclusions_in(domain.query_text)))
    if is_shut_out(query, domain.query_text):
        raise UserError(
            f"The domain’s query excludes “{name}”, and rivals share its exclusions. Take that one out first."
        )


def is_shut_out(rival_query: str, domain_query: str) -> bool:
    """Whether the shared exclusions remove every article that the rival's query looks for."""
    searches = (Candidate(" ".join(words)) for words in branches(parse(rival_query)))
    return bool(domain_query) and all(is_excluded(parse(domain_query), search) for search in searches)
