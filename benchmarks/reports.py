"""Times each report format on a small and a large domain: python benchmarks/reports.py DATA_FOLDER

Times are CPU seconds, the least of two, each from reading the store to the last byte. The baseline reads the same
articles as model instances and writes six of their fields with `csv`, as a plain Django export would. Memory is the
peak of what Python allocates meanwhile.
"""

import csv
import os
import subprocess
import sys
import tempfile
import time
import tracemalloc
from collections.abc import Callable
from datetime import date
from functools import partial
from pathlib import Path

FILES = {"small": "android_2014.csv", "large": "tech_2014.csv.gz"}
MONTH = date(2014, 6, 1), date(2014, 6, 30)
MANAGE = Path(__file__).resolve().parent.parent / "manage.py"


def seconds(action: Callable[[], object], repeat: int = 2) -> float:
    times = []
    for _ in range(repeat):
        start = time.process_time()
        action()
        times.append(time.process_time() - start)
    return min(times)


def megabytes(action: Callable[[], object]) -> float:
    tracemalloc.start()
    action()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def measure() -> None:
    import django

    django.setup()
    from socialminer.corpus.models import Domain
    from socialminer.corpus.selection import Selection
    from socialminer.reports.contents import LiveContents
    from socialminer.reports.design import Design
    from socialminer.reports.formats.table import FORMATS
    from socialminer.reports.freezing import freeze

    def baseline(selection: Selection) -> None:
        with tempfile.TemporaryFile("w", encoding="utf-8") as out:
            articles = selection.articles().select_related("outlet", "story").iterator()
            csv.writer(out).writerows((a.pk, a.title, a.url, a.published, a.outlet, a.story) for a in articles)

    def write(name: str, selection: Selection) -> None:
        design = Design(sections=()) if name == "json" else Design()  # As the command has it.
        with tempfile.TemporaryFile() as out:
            FORMATS[name].write(LiveContents(selection, design), out)

    small, large = (Domain.objects.get(name=name) for name in FILES)
    selections = [Selection(small), Selection(large, *MONTH), Selection(large)]
    bases = [seconds(partial(baseline, one)) for one in selections]
    print("| | " + " | ".join(f"{one.count():,} articles" for one in selections) + " |\n|---|--:|--:|--:|")
    print("| Baseline | " + " | ".join(f"{base:.2f}" for base in bases) + " |")
    for label, action in [*((one.label, partial(write, one.name)) for one in FORMATS.values()), ("Freezing", freeze)]:
        times = [seconds(partial(action, one)) for one in selections]
        cells = (f"{own:.2f} ({own / base:.1f}×)" for own, base in zip(times, bases, strict=True))
        print(f"| {label} | {' | '.join(cells)} |", flush=True)
    peaks = (f"{megabytes(partial(write, 'csv', one)):.0f}" for one in selections)
    print(f"| CSV, peak MB | {' | '.join(peaks)} |")


def main(folder: Path) -> None:
    with tempfile.TemporaryDirectory() as store:
        os.environ.update(SOCIALMINER_DATA_DIR=store, SOCIALMINER_SERVICES="", DATABASE_URL="", REDIS_URL="")
        os.environ["DJANGO_SETTINGS_MODULE"] = "socialminer.settings"
        for name, file in FILES.items():
            subprocess.run(
                [sys.executable, MANAGE, "import", folder / file, "--domain", name], check=True, stdout=sys.stderr
            )
        measure()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
