"""A study as JSON, and its experts as a shortlist."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from socialminer.analysis.conversations.models import Person, Study, Theme
from socialminer.analysis.conversations.results import Expert, experts_among, leading_by, people_of, themes_of
from socialminer.analysis.conversations.studying import visible
from socialminer.corpus.db import id_list
from socialminer.corpus.models import Article
from socialminer.corpus.select.export import public_ids

LISTED = 50
_MEASURES = (
    "messages",
    "on_theme",
    "replies_received",
    "citations_received",
    "responders",
    "engagement",
    "hub",
    "authority",
    "divergence",
    "originals",
    "pickups",
)
SHORTLIST_HEADER = (
    "rank",
    "name",
    "kind",
    "outlet",
    "score",
    "reason",
    "theme",
    "community",
    "best_piece",
    "link",
    *_MEASURES,
)


def study_json(study: Study) -> dict[str, Any]:
    themes, communities, people = list(themes_of(study)), list(study.communities.all()), people_of(study)
    experts = experts_among(study, people.filter(score__gt=0)[:LISTED])
    mentioned = set[int]().union(
        *(t.threads for t in themes), *(c.threads for c in communities), *(e.person.best for e in experts)
    )
    ids = public_ids(study.domain, visible(study.domain).filter(pk__in=id_list(mentioned)))
    return {
        "messages": study.messages,
        "left_out": study.left_out,
        "period": study.grain,
        "caveat": study.caveat or None,
        "themes": [theme_json(t) | {"threads": [ids[pk] for pk in t.threads if pk in ids]} for t in themes],
        "ranked_by": study.ranked_by,
        "experts": [expert_json(e) | {"best": [ids[article.pk] for article in e.best]} for e in experts],
        "most_vocal": _leading(study, "messages"),
        "hits": {"hubs": _leading(study, "hub"), "authorities": _leading(study, "authority")},
        "communities": [
            {"id": str(c.number), "name": c.name, "threads": c.size, "terms": c.terms, "members": _plain(c.members)}
            for c in communities
        ],
        "bridges": [
            {
                "communities": [str(bridge["first"]), str(bridge["second"])],
                "people": bridge["people"],
                "connectors": _plain(bridge["connectors"]),
            }
            for bridge in study.bridges
        ],
        "threads": [{"id": ids[pk], "community": str(c.number)} for c in communities for pk in c.threads if pk in ids],
    }


def theme_json(theme: Theme) -> dict[str, Any]:
    return {
        "name": theme.name,
        "tensor": theme.tensor,
        "weight": theme.weight,
        "messages": theme.size,
        "voices": theme.voices,
        "driven_by": theme.driven_by,
        "terms": theme.terms,
        "authors": _plain(theme.authors),
        "recipients": _plain(theme.recipients),
        "days": theme.days,
    }


def expert_json(expert: Expert) -> dict[str, Any]:
    person = expert.person
    return {
        "rank": person.rank,
        "name": person.name,
        "kind": _kind(person),
        "own": expert.own,
        "score": person.score,
        "reason": expert.reason,
        "theme": expert.subject or None,
        "community": person.community and str(person.community),
    } | _measures(person)


def shortlist_rows(
    study: Study, people: Iterable[Person], local_link: Callable[[Article], str] = lambda article: ""
) -> Iterator[list[Any]]:
    """Rows for SHORTLIST_HEADER. `local_link` gives the address of an article that has none of its own."""
    communities = dict(study.communities.values_list("number", "name"))
    for expert in experts_among(study, people):
        person, best = expert.person, next(iter(expert.best), None)
        about = [person.rank, person.name, _kind(person), _outlets(expert), person.score, expert.reason, expert.subject]
        piece = [best.headline, best.url or local_link(best)] if best else ["", ""]
        yield [*about, communities.get(person.community or 0, ""), *piece, *_measures(person).values()]


def _leading(study: Study, measure: str) -> list[dict[str, Any]]:
    ranked = leading_by(study, measure)[:LISTED]
    return [{"name": name, "weight": weight} for name, weight in ranked.values_list("name", measure)]


def _measures(person: Person) -> dict[str, Any]:
    return {name: getattr(person, name) for name in _MEASURES} | {"engagement": round(person.engagement)}


def _outlets(expert: Expert) -> str:
    return ", ".join(dict.fromkeys(article.outlet.name for article in expert.best if article.outlet))


def _kind(person: Person) -> str:
    return "outlet" if person.is_outlet else "author"


def _plain(people: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Handles hold our own ids, which mean nothing outside this store."""
    return [{"name": person["name"], "weight": person["weight"]} for person in people]
