"""The results as Markdown. Every ratio is between two figures of the same run."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from statistics import mean
from typing import Any

Results = dict[str, Any]

PEERS = {
    "report": "`report` on `topics_keyword.csv`, 36 windows",
    "window": "One window of 541 titles, both warm",
    "domain": "Import and analysis of `tech_2014.csv.gz`, against one fit",
}


def written(results: Results) -> str:
    return "\n\n".join(_sections(results))


def _sections(results: Results) -> Iterator[str]:
    if peers := _under(results, "peers"):
        rows = [
            (PEERS[name], _cost(ours), _cost(peer), _ratio(peer["seconds"], ours["seconds"]))
            for name, (ours, peer) in ((name, found.values()) for name, found in peers.items())
        ]
        yield _table("Against BERTopic", ("Work", "Ours", "BERTopic", "As fast"), rows)
    if workers := _under(results, "workers"):
        rows = [(name, f"{one:.0f} s", f"{two:.0f} s", f"{one / two:.2f}×") for name, (one, two) in workers.items()]
        yield _table("Two workers", ("Workers of", "One", "Two", "As fast"), rows)
    for database in ("SQLite", "PostgreSQL"):
        if sized := _under(results, f"features/{database}"):
            yield _commands(database, sized, _under(results, f"same days/{database}"))
            yield _requests(database, sized)


def _commands(database: str, sized: Results, same_days: Results) -> str:
    def row(label: str, timings: Sequence[Results | None]) -> tuple[str, ...]:
        growth = (_ratio(more["seconds"], less["seconds"]) for less, more in pairwise(filter(None, timings)))
        return label, *(_cost(timing) if timing else "not run" for timing in timings), ", ".join(growth)

    found = list(sized.values())
    rows = [
        row("import, more days", [one["import"] for one in found]),
        row("import, the same 100 days", [same_days.get(size) for size in sized]),
        row("import, one more day", [_mean(one["days"]) for one in found]),
        *(row(label, [one["commands"][label] for one in found]) for label in found[0]["commands"]),
        ("The store's size", *(f"{one['stored']:,} MB" for one in found), ""),
        ("Serving every page", *(f"{one['web']['megabytes']:,} MB" for one in found), ""),
    ]
    return _table(f"Commands on {database}", ("Command", *_sizes(sized), "Growth"), rows)


def _requests(database: str, sized: Results) -> str:
    rows = []
    for label in next(iter(sized.values()))["requests"]:
        figures = [one["requests"][label] for one in sized.values()]
        least, most = figures[0], figures[-1]
        bare = f"{most['bare_ms']:.0f}" if "bare_ms" in most else ""
        times = (f"{one['ms']:.0f}" for one in figures)
        queries = f"{least['queries']}, {most['queries']}"
        rows.append((label, *times, _ratio(most["ms"], least["ms"]), f"{most['first_ms']:.0f}", bare, queries))
    header = ("Milliseconds", *_sizes(sized), "Growth", "First time", "Bare index", "Queries")
    return _table(f"Pages and API on {database}", header, rows)


def _under(results: Results, prefix: str) -> Results:
    found = {name.removeprefix(f"{prefix}/"): one for name, one in results.items() if name.startswith(f"{prefix}/")}
    return dict(sorted(found.items(), key=lambda pair: int(pair[0]) if pair[0].isdecimal() else 0))


def _sizes(sized: Results) -> list[str]:
    return [f"{int(size):,}" for size in sized]


def _mean(timings: list[Results]) -> Results:
    return {"seconds": mean(one["seconds"] for one in timings), "megabytes": max(one["megabytes"] for one in timings)}


def _cost(timing: Results) -> str:
    seconds = timing["seconds"]
    shown = f"{seconds:.{3 if seconds < 0.1 else 1 if seconds < 100 else 0}f} s"
    return f"{shown}, {timing['megabytes']:,} MB" if "megabytes" in timing else shown


def _ratio(more: float, less: float) -> str:
    return f"{more / less:.1f}×"


def _table(title: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [header, ["---", *["--:"] * (len(header) - 1)], *rows]
    return f"## {title}\n\n" + "\n".join(f"| {' | '.join(line)} |" for line in lines)
