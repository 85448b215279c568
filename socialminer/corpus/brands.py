"""A domain's own brand and its rivals, which are all treated alike.

An article is about a brand if its stored text matches that brand's query, if it came from a source whose every row
is about that brand, or if its file's brand column names it.
"""

from dataclasses import dataclass
from functools import reduce
from itertools import combinations
from operator import and_, or_

from django.db.models import QuerySet
from django.utils import timezone

from socialminer import wording
from socialminer.corpus.changes import changing
from socialminer.corpus.models import Domain, Rival, RowBrand, SourceBrand
from socialminer.corpus.select import filters
from socialminer.corpus.select.filters import Clause
from socialminer.corpus.select.request_cache import cached_per_request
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
    is_named: bool = True  # False in a domain with no query and no rivals, whose every article is about its subject.

    @property
    def collection_key(self) -> str:
        return self.key if self.rival else ""

    def is_named_in(self, words: str) -> bool:
        """By its name, or by a word of its query."""
        return any(_finds(text, words) for text in (self.query_text, compose.quote(self.name)) if text)


@cached_per_request
def brands_of(domain: Domain) -> list[Brand]:
    """The own brand first. In a domain with no query, it is whatever mentions the domain's name."""
    rivals, shared = list(domain.rivals.order_by("pk")), exclusions_in(domain.query_text)
    own_query = domain.query_text or compose.quote(domain.name) or "brand"
    own = Brand(OWN, _own_name(domain), own_query, is_named=bool(domain.query_text or rivals))
    return [own, *(Brand(str(one.pk), one.name, compose.without(one.query, shared), one) for one in rivals)]


def former_rivals(domain: Domain) -> list[Brand]:
    """Those that were removed, the latest first."""
    removed = Rival.with_removed.filter(domain=domain).exclude(removed_at=None).order_by("-removed_at")
    return [Brand(str(one.pk), one.name, one.query, one) for one in removed]


def brand_of(domain: Domain, key: str) -> Brand:
    """The one brand that a value of `Selection.brand` stands for: the own brand, unless it is a rival's id."""
    wanted = OWN if key in ("", ANY, SEVERAL) else key
    if brand := next((brand for brand in brands_of(domain) if brand.key == wanted), None):
        return brand
    raise UserError("That brand is no longer compared in this domain.")


@cached_per_request
def brands_by_source(domain: Domain) -> dict[int, SourceBrand]:
    """By the source's id."""
    return SourceBrand.objects.filter(source__domain=domain).in_bulk()


def own_sources(domain: Domain, brand: Brand) -> list[int]:
    """The ids of those whose every row is about it."""
    return [pk for pk, one in brands_by_source(domain).items() if one.every_row and one.brands == [brand.key]]


def credited_rows(domain: Domain) -> QuerySet[RowBrand]:
    """The rows whose brand column counts: those of the files that are not all about one brand."""
    overridden = [pk for pk, one in brands_by_source(domain).items() if one.every_row]
    return RowBrand.objects.filter(source__in=domain.sources.exclude(pk__in=overridden))


def collection_queries(domain: Domain) -> list[tuple[str, str, str]]:
    """The key, name and query of each brand to collect for. The own brand's key is empty."""
    wanted = (brand for brand in brands_of(domain) if brand.rival or domain.query_text)
    return [(brand.collection_key, brand.name, brand.query_text) for brand in wanted]


def exclusions_in(text: str) -> str:
    """What a domain's query excludes, as a query. Rivals share it, so the one list is versioned and previewed."""
    excluded = exclusions(parse(text)) if text else None
    return compose.written(excluded.root) if excluded else ""


def brand_query(domain: Domain, key: str) -> Query | None:
    """The words that name the brand, or any or several of them. None in a domain that names no brand."""
    if not brand_of(domain, key).is_named:
        return None
    groups = _groups(domain, key)
    return Query(any_of(all_of(parse(brand.query_text).root for brand in group) for group in groups))


def about(domain: Domain, key: str, search: Query | None = None) -> list[Clause]:
    """The clauses that select the articles about a brand, or any or several, and among them those of a search."""
    unnamed = {brand.key: _without_naming(domain, brand) for brand in brands_of(domain)}
    names, groups = brand_query(domain, key), _groups(domain, key)
    searched = [search.root] if search else []
    if names is None or not any(unnamed[brand.key] for group in groups for brand in group):
        # As one query, the index intersects the two without listing all of a large brand's articles.
        required = [names.root, *searched] if names else searched
        return [filters.matching(domain.pk, Query(all_of(required)))] if required else []

    def about_one(brand: Brand) -> Clause:
        return reduce(or_, unnamed[brand.key], filters.matching(domain.pk, parse(brand.query_text)))

    chosen = reduce(or_, (reduce(and_, map(about_one, group)) for group in groups))
    return [chosen, filters.matching(domain.pk, search)] if search else [chosen]


def save_rival(domain: Domain, name: str, query: str, rival: Rival | None = None) -> Rival:
    """Add a rival, or change the given one. Monitoring collects and back-fills whatever query is new to it."""
    name, query = " ".join(name.split()), query.strip()
    with changing(domain) as change:
        namesakes = (one.rival for one in former_rivals(domain) if one.name.casefold() == name.casefold())
        rival = rival or next(namesakes, None) or Rival(domain=domain, query=query)
        _check(change.domain, name, query, rival)
        if parse(query) != parse(rival.query):
            check_same_company(change.domain, Brand(str(rival.pk), rival.name, rival.query, rival), name, query)
            rival.edited_at = timezone.now()
        rival.name, rival.query, rival.removed_at = name, query, None
        rival.save()
        change.happened = True
    return rival


def remove_rival(rival: Rival) -> None:
    """Its articles, corrections and files stay stored, and count again if a rival of that name is added."""
    with changing(rival.domain) as change:
        change.happened = Rival.objects.filter(pk=rival.pk).update(removed_at=timezone.now()) > 0


def check_same_company(domain: Domain, brand: Brand, name: str, query: str) -> None:
    """Refuse a name and query that would pass what people chose for this brand on to another company."""
    if not _is_another_company(domain, brand, name, query):
        return
    files = sum(one.chosen and brand.key in one.brands for one in brands_by_source(domain).values())
    counts = {"correction": domain.judgements.filter(brand=brand.key).count(), "file": files}
    if held := [wording.counted(count, noun) for noun, count in counts.items() if count]:
        raise UserError(
            f"This looks like another company, which would get the {wording.listed(held)} for {brand.name}. "
            "Add it as a rival instead, or choose “Make this the own brand” under Rivals. "
            "If it is the same company, keep its present name in the query.",
            field="query",
        )


def _is_another_company(domain: Domain, brand: Brand, name: str, query: str) -> bool:
    """Whether the query gives up the brand's name for another brand's, or has nothing in common with what was."""
    others = (other.name for other in brands_of(domain) if other.key != brand.key)
    if any(_finds(query, other) and not _finds(brand.query_text, other) for other in others):
        return not _finds(query, brand.name)
    words, former_words = (" ".join(compose.keywords(parse(text))) for text in (query, brand.query_text))
    if not (words and former_words) or _finds(brand.query_text, words) or _finds(query, former_words):
        return False
    # Under the same name, a rival's new words are a new spelling. So is the domain's own name as its query.
    return not (name.casefold() == brand.name.casefold() if brand.rival else _finds(query, name))


def _finds(query: str, words: str) -> bool:
    return bool(spans(parse(query), words, is_title=True))


@cached_per_request
def _without_naming(domain: Domain, brand: Brand) -> list[Clause]:
    """The ways in which articles are about it whatever their text says."""
    sources, rows = own_sources(domain, brand), credited_rows(domain).filter(brand=brand.key)
    supplied = [filters.supplied_by(sources)] if sources else []
    return [*supplied, filters.listed(rows, "sighting__article")] if rows.exists() else supplied


def _groups(domain: Domain, key: str) -> list[tuple[Brand, ...]]:
    """An article is selected if it is about all the brands of any one group."""
    if key not in (ANY, SEVERAL):
        return [(brand_of(domain, key),)]
    if groups := list(combinations(brands_of(domain), 1 if key == ANY else 2)):
        return groups
    raise UserError("This domain has no rivals, so no article is about several brands.")


def _own_name(domain: Domain) -> str:
    """A domain called "Consoles 2014" goes by the first word of its query."""
    query = parse(domain.query_text) if domain.query_text else None
    if query is None or spans(query, domain.name, is_title=True):
        return domain.name
    return next(iter(compose.keywords(query)), domain.name)


def _check(domain: Domain, name: str, query: str, rival: Rival) -> None:
    others = [brand for brand in brands_of(domain) if brand.key != str(rival.pk)]
    if not 0 < len(name) <= 100 or not name.isprintable():
        raise UserError("A rival needs a name of 1 to 100 characters.", field="name")
    if name.casefold() in {brand.name.casefold() for brand in others}:
        raise UserError(f"There is already a brand called “{name}”.", field="name")
    if len(others) > MOST_RIVALS:
        raise UserError(f"A domain can have at most {MOST_RIVALS} rivals.")
    if not branches(parse(query)):
        raise UserError("A rival’s query needs at least one word to look for.", field="query")
    parse(compose.without(query, exclusions_in(domain.query_text)))
    if is_shut_out(query, domain.query_text):
        raise UserError(
            f"The domain’s query excludes “{name}”, and rivals share its exclusions. Take that one out first."
        )


def is_shut_out(rival_query: str, domain_query: str) -> bool:
    """Whether the shared exclusions remove every article that the rival's query looks for."""
    searches = (Candidate(" ".join(words)) for words in branches(parse(rival_query)))
    return bool(domain_query) and all(is_excluded(parse(domain_query), search) for search in searches)
