"""Times each page on a small and a large domain: python benchmarks/pages.py DATA_FOLDER [--store FOLDER]

Times are the server's, in CPU milliseconds, the median of five. The baseline is the password page, which draws
the same frame and reads no article.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

FILES = {"small": "android_2014.csv", "large": "tech_2014.csv.gz"}
REPEATS = 5


def addresses(domain: Any) -> dict[str, str]:
    """Every entry of the navigation, and the largest of each kind of thing that has a page."""
    from django.db.models import Count
    from django.urls import reverse

    from socialminer.analysis.models import Topic
    from socialminer.web.navigation import DOMAIN_MENU

    def url(name: str, *arguments: object) -> str:
        return reverse(name, args=[domain.slug, *arguments])

    def largest(rows: Any) -> int:
        return rows.annotate(size=Count("articles")).order_by("-size").first().pk

    topic = Topic.objects.filter(run__profile__domain=domain).order_by("-size")[0]
    reading = url("topic", topic.run.start, topic.number)
    return {label: url(name) for rows in DOMAIN_MENU.values() for name, label, _ in rows} | {
        "Morning": reverse("home"),
        "Explore, a search": url("explore") + "?q=google+NOT+glass",
        "Explore, its side panels": url("explore-panels"),
        "Explore, rising terms": url("explore-rising"),
        "Morning, one domain": url("glance"),
        "Compare, stories that set apart": url("compare-apart"),
        "Report preview": url("report-preview"),
        "A story": url("story", largest(domain.stories)),
        "All periods": url("runs"),
        "A period's topics": url("run", topic.run.start),
        "Reading list": reading,
        "Reading list, whole period": reading + "?mode=run",
        "Trend of three terms": url("trend") + "?terms=google,samsung,update",
        "An outlet": url("outlet", largest(domain.outlets)),
        "An article": url("article", topic.memberships.all()[0].article_id),
    }


def measure(client: Any, address: str) -> tuple[float, int]:
    from django.db import connection
    from django.test.utils import CaptureQueriesContext

    with CaptureQueriesContext(connection) as queries:
        assert client.get(address, follow=True).status_code == 200, address
        count = len(queries)
    times = []
    for _ in range(REPEATS):
        started = time.process_time()
        client.get(address, follow=True)
        times.append(1000 * (time.process_time() - started))
    return statistics.median(times), count


def compare(data: Path) -> None:
    import django

    django.setup()
    from django.test import Client
    from django.urls import reverse

    from socialminer.accounts.models import User
    from socialminer.accounts.owner import create_owner, owner_token
    from socialminer.corpus.brands import save_rival
    from socialminer.corpus.domains import set_query
    from socialminer.corpus.models import Domain
    from socialminer.jobs.kinds import COMPUTE, all_kinds
    from socialminer.jobs.worker import work_off

    for name, file in FILES.items():
        subprocess.run([sys.executable, "-m", "socialminer", "import", data / file, "--domain", name], check=True)
    client = Client(SERVER_NAME="localhost")
    client.force_login(User.objects.first() or create_owner(owner_token(), "benchmark", os.urandom(16).hex()))
    domains = [Domain.objects.get(name=name) for name in FILES]
    for domain in domains:
        set_query(domain, "google", recount=False)  # The own brand, for Compare. Imported rows count regardless.
        if not domain.rivals.exists():
            save_rival(domain, "Samsung", "samsung")
        work_off(domain.pk, [kind for kind in all_kinds().values() if kind.queue == COMPUTE])
    small, large = ({page: measure(client, url) for page, url in addresses(domain).items()} for domain in domains)
    baseline, _ = measure(client, reverse("password"))
    few, many = (domain.articles.count() for domain in domains)
    print(f"| Page | {few:,} articles, ms | {many:,}, ms | Growth, for {many / few:.0f}× | × baseline | Queries |")
    print("|---|--:|--:|--:|--:|--:|")
    for page, (slow, queries) in large.items():
        fast, fewer = small[page]
        ratios = f"{slow / fast:.1f}× | {slow / baseline:.1f}×"
        print(f"| {page} | {fast:.0f} | {slow:.0f} | {ratios} | {fewer}, {queries} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--store", help="keep the store in this folder, so that the next run need not analyse again")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.pop("DATABASE_URL", None)
        os.environ |= {
            "DJANGO_SETTINGS_MODULE": "socialminer.settings",
            "SOCIALMINER_DATA_DIR": arguments.store or scratch,
            "SOCIALMINER_SERVICES": "",
        }
        compare(arguments.data)


if __name__ == "__main__":
    main()
