"""Times searches against two scans of the same articles: python benchmarks/search.py DATA_FOLDER

The scans are SQL's LIKE, which is not exact, and our matcher, whose count the index must equal. Times are wall-clock
milliseconds, the least of five. With DATABASE_URL set to an empty database, it runs there and not on SQLite.
"""

import os
import subprocess
import sys
import tempfile
import timeit
from collections.abc import Callable
from functools import partial
from pathlib import Path

FILE = "tech_2014.csv.gz"
QUERIES = [
    "twitch",
    "google",
    '"xbox one" NOT kinect',
    "(apple OR samsung) AND patent*",
    "AT&T",
    "google NEAR/3 glass",
    "{Apple}",
]


def least(action: Callable[[], object], repeat: int = 5) -> float:
    return 1000 * min(timeit.repeat(action, number=1, repeat=repeat))


def compare() -> None:
    import django

    django.setup()
    from django.db.models import Q

    from socialminer.corpus.models import Domain
    from socialminer.corpus.selection import Selection
    from socialminer.mining.query.matcher import Candidate, matches
    from socialminer.mining.query.parser import parse

    everything = Selection(Domain.objects.get())
    texts = list(everything.articles().values_list("title", "body__text"))
    like = least(everything.articles().filter(Q(title__icontains="twitch") | Q(body__text__icontains="twitch")).count)

    def scan(text: str, counts: list[int]) -> None:
        query = parse(text)
        counts.append(sum(matches(query, Candidate(title, body or "")) for title, body in texts))

    print(f"{len(texts):,} articles. LIKE for one word takes {like:.0f} ms.\n")
    print("| Query | Found | First, ms | Again, ms | LIKE ÷ again | Matcher ÷ first |\n|---|--:|--:|--:|--:|--:|")
    for text in QUERIES:
        count = everything.but(query=text).count
        first, again = least(count, repeat=1), least(count)
        scanned: list[int] = []
        slow = least(partial(scan, text, scanned), repeat=1)
        assert scanned == [count()], text
        print(f"| `{text}` | {count():,} | {first:.0f} | {again:.1f} | {like / again:.0f}× | {slow / first:.0f}× |")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as store:
        os.environ |= {"DJANGO_SETTINGS_MODULE": "socialminer.settings", "SOCIALMINER_DATA_DIR": store}
        file = Path(sys.argv[1]) / FILE
        subprocess.run([sys.executable, "-m", "socialminer", "import", file, "--domain", "tech"], check=True)
        compare()
