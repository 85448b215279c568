"""Making a rival the domain's own brand, and the own brand a rival.

Whatever was said of a brand is stored under its key, so all of it changes places along with the queries.
"""

from collections.abc import Mapping
from typing import Any

from django.db.models import F, Q, QuerySet, TextField, Value
from django.db.models.functions import Replace

from socialminer.accounts.models import User
from socialminer.analysis.tone.models import Rating
from socialminer.analysis.tone.verdicts import settle
from socialminer.corpus import queries
from socialminer.corpus.brands import OWN, brand_of, exclusions_in
from socialminer.corpus.changes import changing, locked
from socialminer.corpus.db import chunks
from socialminer.corpus.ingest.links import connect
from socialminer.corpus.ingest.storing import rewrite_articles
from socialminer.corpus.models import Domain, QueryEdit, Rival, RowBrand, Sighting, Source, Tone
from socialminer.corpus.select.request_cache import clear_request_cache
from socialminer.corpus.source_brands import exchange_brands
from socialminer.errors import UserError
from socialminer.mining.query import compose
from socialminer.mining.query.broad import branches
from socialminer.mining.query.parser import parse
from socialminer.mining.query.tree import children, wanted_parts
from socialminer.monitoring.models import Track

_SETTLED_AT_ONCE = 5_000


def make_own_brand(rival: Rival, by: User | None = None) -> QueryEdit:
    """Doing it again, with the rival that the own brand has become, undoes it."""
    domain, key = rival.domain, str(rival.pk)
    with locked(domain):
        clear_request_cache()
        domain.refresh_from_db()
        own, other = brand_of(domain, OWN), brand_of(domain, key)
        if other.name != rival.name:
            raise UserError(f"{rival.name} is no longer a rival in this domain.")
        _check(domain, rival)
        Rival.objects.filter(pk=rival.pk).update(name=own.name, query=_without_exclusions(domain.query_text))
        rival.stories.all().delete()
        _exchange_keys(domain, {OWN: key, key: OWN})
        _exchange_service_matches(domain, key)
        reason = f"Made {other.name} the own brand, and {own.name} a rival"
        edit = queries.save_swap(domain, other.query_text, reason=reason, by=by)
        toned = Tone.objects.filter(article__domain=domain, brand__in=[OWN, key])
        for chunk in chunks(sorted(set(toned.values_list("article", flat=True))), _SETTLED_AT_ONCE):
            settle(domain, chunk)
    return edit


def _check(domain: Domain, rival: Rival) -> None:
    if not domain.query_text or not branches(parse(domain.query_text)):
        raise UserError("The domain’s query needs a word to look for before its brand can become a rival.")
    if excluded := exclusions_in(rival.query):
        raise UserError(
            f"The query for {rival.name} excludes {excluded}, and all brands share what the own brand’s query "
            "excludes. Move that to the domain’s query first."
        )


def _without_exclusions(text: str) -> str:
    if not (excluded := exclusions_in(text)):
        return text
    query = parse(text)
    as_typed = text.removesuffix(f" NOT {excluded}")
    if as_typed != text and not exclusions_in(as_typed):
        return as_typed
    return compose.every(compose.written(part) for part in children(query.root) if part in wanted_parts(query))


def _exchange_keys(domain: Domain, new_keys: Mapping[str, str]) -> None:
    key = new_keys[OWN]
    ratings = Rating.objects.filter(article__domain=domain)
    for rows in (domain.judgements.all(), ratings, RowBrand.objects.filter(source__domain=domain)):
        _exchange(rows, OWN, key)
    # A feed has one track for all brands. A service has one for each, which knows how far it has read.
    tracks = Track.objects.filter(collector__source__domain=domain)
    _exchange(tracks.filter(collector__in=list(tracks.filter(brand=key).values_list("collector", flat=True))), "", key)
    exchange_brands(domain, new_keys)
    for kept in (domain.saved_searches.all(), domain.report_layouts.all(), domain.alerts.all()):
        for pk, params in kept.values_list("pk", "params"):
            if moved := [name for name in ("brand", "not_about") if params.get(name) in new_keys]:
                kept.filter(pk=pk).update(params=params | {name: new_keys[params[name]] for name in moved})


def _exchange_service_matches(domain: Domain, key: str) -> None:
    """A service's word that unseen text matched holds for the brand that it searched for. A rival's is set aside."""
    believed, set_aside, moving = '"matched_by_source":true', f'"matched_for_{key}":true', '"matched_swapping":true'
    sightings = Sighting.objects.filter(source__domain=domain).exclude(source__kind=Source.FILE)
    sightings = sightings.filter(Q(record__contains=believed) | Q(record__contains=set_aside))
    ids = set(sightings.values_list("article", flat=True))
    record: Any = F("record")
    for before, after in ((believed, moving), (set_aside, believed), (moving, set_aside)):
        record = Replace(record, Value(before), Value(after), output_field=TextField())
    with changing(domain) as change:
        sightings.update(record=record)
        rewrite_articles(change, ids)
        connect(change, ids, ())


def _exchange(rows: QuerySet[Any], one: str, other: str) -> None:
    """By way of a third key, since a unique constraint is checked row by row."""
    for before, after in ((one, "swapping"), (other, one), ("swapping", other)):
        rows.filter(brand=before).update(brand=after)
