"""Times every feature through each interface, at each size, and prints the tables of docs/benchmarks.md.

Each part is added to the results file as it ends, and a part that the file has is not run again.
"""

import argparse
import json
import re
import sys
import tempfile
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.scale import features, tables, workers
from benchmarks.scale.corpus import Material

SAME_DAYS = 100


def parts(args: argparse.Namespace, bench: features.Bench) -> Iterator[tuple[str, Callable[[], Any]]]:
    databases = {"SQLite": ""} | ({"PostgreSQL": args.postgresql} if args.postgresql else {})
    for database, url in databases.items():
        for size in args.sizes:
            yield f"features/{database}/{size}", partial(features.at_size, bench, size, url)
    if args.bertopic:
        from benchmarks.scale import peers

        # First, so that BERTopic's download and compilation are in none of its whole-process times.
        yield "peers/window", partial(peers.warm_window, args.data, args.bertopic)
        yield "peers/report", partial(peers.whole_report, args.data, bench.scratch, args.bertopic)
        yield "peers/domain", partial(peers.whole_domain, args.data, bench.scratch, args.bertopic)
    for database, url in databases.items():
        yield f"workers/a command, {database}", partial(workers.by_command, bench, url)
    if args.postgresql and args.redis:
        yield "workers/Celery, PostgreSQL", partial(workers.by_celery, bench, args.postgresql, args.redis)
    for database, url in databases.items():
        for size in args.sizes:
            yield f"same days/{database}/{size}", partial(features.in_same_days, bench, size, SAME_DAYS, url)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.scale", description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--sizes", type=int, nargs="+", default=[10_000, 100_000, 1_000_000])
    parser.add_argument("--postgresql", metavar="URL", help="a server on which it may create and drop databases")
    parser.add_argument("--redis", metavar="URL", help="a database that nothing else uses, for Celery's workers")
    parser.add_argument("--bertopic", metavar="PYTHON", help="an interpreter that has BERTopic")
    parser.add_argument("--seed", type=int, default=0, help="draws the queries and date ranges")
    parser.add_argument("--only", default="", metavar="REGEX", help="picks parts, such as features/SQLite")
    parser.add_argument("--results", type=Path, metavar="FILE", help="keeps the figures as JSON")
    args = parser.parse_args()

    results = json.loads(args.results.read_text()) if args.results and args.results.exists() else {}
    with tempfile.TemporaryDirectory() as scratch:
        bench = features.Bench(Material.read(args.data), Path(scratch), datetime.now(UTC).date(), args.seed)
        for name, measure in parts(args, bench):
            if name not in results and re.search(args.only, name):
                print(f"{datetime.now(UTC):%H:%M:%S} {name}", file=sys.stderr)
                results[name] = measure()
                if args.results:
                    args.results.write_text(json.dumps(results, indent=1))
    print(tables.written(results))


if __name__ == "__main__":
    main()
