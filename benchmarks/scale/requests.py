"""Times the pages and the API of an analysed domain: python -m benchmarks.scale.requests DOMAIN_NAME [--seed N]

It uses the store that the environment names, and adds to it a user, a token, a rival and some edits. A page's time and
queries include the parts that it loads afterwards, unless its label says "list alone". Times are wall-clock ms:
`first_ms` is the first request for that address and `ms` the median of the following ones. `bare_ms` is the index's
count of the same terms, with no dates and no join. Exact case needs the matcher, whose verdicts a process
keeps: their whole cost shows only in `first_ms` of the first search for them, which is the "list alone".

Terms and dates are drawn from the seed and the latest headlines, so histories that end alike get the same terms.
"""

import argparse
import html
import json
import os
import random
import re
import statistics
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import count, islice, pairwise
from typing import Any
from urllib.parse import urlencode

REPEATS = 5
PATIENCE = 0.5  # Seconds after which an address is not asked for again, so that a slow one cannot take minutes.
HEADLINES = 2000
_LOADED_AFTERWARDS = re.compile(r'hx-get="([^"]+)"[^>]* hx-trigger="load"')


@dataclass(frozen=True)
class Case:
    address: str
    searches: tuple[str, ...] = ()  # To count in the bare index.
    with_parts: bool = True
    posted: Callable[[], dict[str, Any] | list[Any]] | None = None  # Makes a new form, or JSON list, for each request.


class Visitor:
    """An owner of the domain's team, with a session and a token."""

    def __init__(self, domain: Any) -> None:
        from django.test import Client

        from socialminer.accounts.models import Membership, Role, User
        from socialminer.accounts.tokens import create_token

        user, _ = User.objects.get_or_create(username="benchmark")
        membership, _ = Membership.objects.get_or_create(user=user, team=domain.team, defaults={"role": Role.OWNER})
        membership.tokens.all().delete()
        token = create_token(membership, "benchmark", may_write=True)
        self.client = Client(SERVER_NAME="localhost", headers={"Authorization": f"Bearer {token}"})
        self.client.force_login(user)

    def visit(self, address: str, *, with_parts: bool = True, headers: dict[str, str] | None = None) -> None:
        response = self.client.get(address, follow=True, headers=headers)
        assert response.status_code in (200, 202), (address, response.status_code)
        for part in _LOADED_AFTERWARDS.findall(response.getvalue().decode()) if with_parts else ():
            self.visit(html.unescape(part), headers={"HX-Request": "true"})

    def post(self, address: str, data: dict[str, Any] | list[Any]) -> None:
        kind = {"content_type": "application/json"} if isinstance(data, list) else {}
        response = self.client.post(address, data, **kind)
        assert response.status_code in (200, 201, 302), (address, response.status_code)


def measure(domain_name: str, seed: int = 0, only: str = "") -> dict[str, dict[str, float]]:
    from socialminer.corpus.models import Domain

    domain = Domain.objects.get(name=domain_name)
    visitor, chance = Visitor(domain), random.Random(seed)
    words = _Words(domain, chance)
    _add_rival(domain, words)
    cases = {**dict(_pages(domain, chance)), **dict(_searches(domain, words, chance)), **dict(_changes(domain, words))}
    visitor.visit(cases["Overview"].address + "?from=1970-01-01&to=1970-01-02")  # Loads the program's modules.
    return {label: _figures(visitor, domain, case) for label, case in cases.items() if re.search(only, label)}


def _figures(visitor: Visitor, domain: Any, case: Case) -> dict[str, float]:
    from django.db import connection

    def visit() -> None:
        if case.posted:
            visitor.post(case.address, case.posted())
        else:
            visitor.visit(case.address, with_parts=case.with_parts)

    statements: list[str] = []
    with connection.execute_wrapper(lambda execute, sql, *rest: statements.append(sql) or execute(sql, *rest)):
        first = _timed(visit)
    figures = {"ms": _median(visit), "first_ms": first, "queries": len(statements)}
    if case.searches:
        figures["bare_ms"] = _median(lambda: [_bare_count(domain, text) for text in case.searches])
    return {name: round(value, 1) for name, value in figures.items()}


def _timed(action: Callable[[], object]) -> float:
    started = time.perf_counter()
    action()
    return 1000 * (time.perf_counter() - started)


def _median(action: Callable[[], object]) -> float:
    times: list[float] = []
    while len(times) < REPEATS and sum(times) < 1000 * PATIENCE:
        times.append(_timed(action))
    return statistics.median(times)


def _bare_count(domain: Any, text: str) -> int:
    """Where the index cannot be exact, its count of the candidates."""
    from django.db import connection

    from socialminer.corpus.select.index.search import bound
    from socialminer.corpus.select.index.storage import backend
    from socialminer.mining.query.parser import parse

    ids = backend().matching_ids(domain.pk, bound(parse(text).root, upper=True), strictly=False)
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT count(*) FROM ({ids.sql}) AS found", ids.params)
        return cursor.fetchone()[0]


class _Words:
    """Words of the latest headlines, drawn by how common they are there."""

    def __init__(self, domain: Any, chance: random.Random) -> None:
        from socialminer.corpus.select.selection import Selection

        latest = Selection(domain).articles().exclude(day=None).exclude(title="").order_by("-day", "-published")
        titles = sorted(latest.values_list("title", flat=True)[:HEADLINES])
        split = [[word for word in title.lower().split() if re.fullmatch("[a-z]+", word)] for title in titles]
        uses = Counter(word for words in split for word in words if word not in ("and", "or", "not", "near"))
        self.ranked = sorted(uses, key=lambda word: (-uses[word], word))
        self.pairs = [pair for words in split for pair in pairwise(words) if all(word in uses for word in pair)]
        self.chance = chance

    def very_common(self) -> str:
        return self.chance.choice(self.ranked[:5])

    def common(self) -> str:
        return self.chance.choice([word for word in self.ranked if len(word) > 4][:50])

    def rare(self) -> str:
        return self.chance.choice(self.ranked[len(self.ranked) // 2 :])

    def pair(self) -> tuple[str, str]:
        return self.chance.choice(self.pairs)


def _add_rival(domain: Any, words: _Words) -> None:
    """So that Compare has something to compare. Imported rows count as mentions whatever the query is."""
    from socialminer.corpus.brands import save_rival
    from socialminer.corpus.domains import set_query

    own, rival = [word for word in words.ranked if len(word) > 4][:2]
    if not domain.query_text:
        set_query(domain, own, recount=False)
        domain.refresh_from_db()
    if not domain.rivals.exists():
        save_rival(domain, rival.title(), rival)


def _url(domain: Any, name: str, *arguments: object, **parameters: object) -> str:
    from django.urls import reverse

    return f"{reverse(name, args=[domain.slug, *arguments])}?{urlencode(parameters)}".removesuffix("?")


def _days(domain: Any) -> list[date]:
    return list(domain.days.filter(mentions__gt=0).order_by("date").values_list("date", flat=True))


def _dates(days: list[date], chance: random.Random) -> dict[str, date]:
    """Any stretch of the history: the same shares of it at every size."""
    start, end = sorted(days[int(chance.random() * len(days))] for _ in range(2))
    return {"from": start, "to": end}


def _pages(domain: Any, chance: random.Random) -> Iterator[tuple[str, Case]]:
    from django.urls import reverse

    from socialminer.analysis.topics.runs import runs_of
    from socialminer.corpus.select import facets
    from socialminer.corpus.select.selection import Selection
    from socialminer.web.navigation import DOMAIN_MENU

    def page(label: str, name: str, *arguments: object, **parameters: object) -> tuple[str, Case]:
        return label, Case(_url(domain, name, *arguments, **parameters))

    days, everything = _days(domain), Selection(domain)
    week = everything.but(start=days[-1] - timedelta(6), end=days[-1])
    runs = list(runs_of(everything).filter(start__gte=days[0], end__lte=days[-1]))
    run = runs[int(chance.random() * len(runs))]
    topic = run.topics.all()[0]
    recent = facets.by_story(week, 20)

    yield "Morning", Case(reverse("home"))
    yield from (page(label, name) for rows in DOMAIN_MENU.values() for name, label, _ in rows)
    yield page("Overview, any dates", "overview", **_dates(days, chance))
    yield page("Run", "run", run.start)
    yield page("Run, articles in no topic", "remainder", run.start)
    yield page("All runs", "runs")
    yield page("Reading list", "topic", run.start, topic.number)
    yield page("Reading list, topic with terms", "topic", run.start, topic.number, mode="terms")
    yield page("Reading list, period with terms", "topic", run.start, topic.number, mode="run")
    yield page("Story", "story", chance.choice(recent).selection.story)
    yield page("Story, the largest", "story", facets.by_story(everything, 1)[0].selection.story)
    yield page("Stories, new and rising", "stories", show="moving")
    yield page("Peak", "peak", **{"from": run.start, "to": run.end})
    yield page("Outlet, the largest", "outlet", facets.by_outlet(everything, 1)[0].selection.outlet)
    yield page("Article", "article", topic.memberships.all()[0].article_id)
    yield page("Explore, by authority", "explore", order="authority")
    yield page("Explore, by engagement", "explore", order="engagement")
    yield page("Compare periods", "compare-periods")
    yield page("Rivals", "rivals")
    yield "API domains", Case(reverse("api:domains"))
    for name in ("domain", "status", "articles", "volume", "stories", "peaks", "experts", "reports"):
        yield page(f"API {name}", f"api:{name}")
    yield page("API runs, two of them", "api:runs", limit=2)


def _searches(domain: Any, words: _Words, chance: random.Random) -> Iterator[tuple[str, Case]]:
    days = _days(domain)
    searches = {
        "rare word": words.rare(),
        "common word": words.common(),
        "very common word": words.very_common(),
        "phrase": '"{} {}"'.format(*words.pair()),
        "prefix": f"{words.common()[:4]}*",
        "OR": f"{words.common()} OR {words.common()} OR {words.rare()}",
        "NOT": f"{words.very_common()} NOT {words.common()}",
        "NEAR": f"{words.very_common()} NEAR/5 {words.common()}",
        "exact case": f"{{{words.common().title()}}}",
    }
    for kind, text in searches.items():
        for suffix, dates in (("", {}), (", any dates", _dates(days, chance))):
            address = _url(domain, "explore", q=text, **dates)
            yield f"Search, {kind}{suffix}, list alone", Case(address, (text,), with_parts=False)
            yield f"Trend, {kind}{suffix}", Case(_url(domain, "trend", terms=text, **dates), (text,))
        yield f"Search, {kind}", Case(_url(domain, "explore", q=text), (text,))
    three = (words.very_common(), words.common(), words.rare())
    yield "Trend, three terms", Case(_url(domain, "trend", terms=",".join(three)), three)
    yield "API search", Case(_url(domain, "api:articles", q=three[1]), three[1:2])


def _changes(domain: Any, words: _Words) -> Iterator[tuple[str, Case]]:
    """Until the answer comes. The analysis follows in the background."""
    from socialminer.corpus.select import facets
    from socialminer.corpus.select.selection import Selection

    everything, last_day = Selection(domain), _days(domain)[-1]
    latest = iter(everything.but(start=last_day).table("day").ids.tolist())
    story, numbers = facets.by_story(everything, 1)[0].selection.story, count()

    def ticked(action: str) -> Case:
        return Case(_url(domain, "explore-act"), posted=lambda: {"action": action, "ids": list(islice(latest, 10))})

    def articles() -> list[dict[str, str]]:
        return [
            {"title": f"{words.common()} {words.rare()} {n}", "published": str(last_day)} for n in islice(numbers, 100)
        ]

    yield (
        "Query, preview of an exclusion",
        Case(_url(domain, "query", draft=f"{domain.query_text} NOT {words.common()}", imports=1)),
    )
    yield "Star ten articles", ticked("star")
    yield "Hide ten articles", ticked("hide")
    yield (
        "Rename the largest story",
        Case(_url(domain, "rename-story", story), posted=lambda: {"name": f"Story {next(numbers)}"}),
    )
    yield "API, add 100 articles", Case(_url(domain, "api:articles"), posted=articles)


def main() -> None:
    import django

    from socialminer.cli.process_setup import tune_process

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("domain")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--only", default="", help="a regular expression that picks labels")
    arguments = parser.parse_args()
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "socialminer.settings")
    tune_process()
    django.setup()
    json.dump(measure(arguments.domain, arguments.seed, arguments.only), sys.stdout, indent=1)


if __name__ == "__main__":
    main()
