"""Run in an empty store's shell: fills it with invented articles that tie in every way, and reports on them."""

from django.db import connection

from socialminer.accounts.teams import first_team
from socialminer.cli.main import main
from socialminer.corpus.annotations.marks import set_starred
from socialminer.corpus.domains import create_domain
from socialminer.web.example.install import install_example
from tests.factories import add, analyse, record
from tests.story_examples import about, chatter

# Code points put these in one order, and an English locale in another.
NAMES = ["Zinc", "apple", "Éclair", "Birch", "éa", "_under", "yew"]


def write_reports(formats):
    if connection.vendor == "sqlite":
        connection.cursor().execute("PRAGMA reverse_unordered_selects=ON")
    else:
        earlier = create_domain(first_team(), "Earlier")  # So that all ids differ.
        add(earlier, about("recall", range(8)) + chatter(range(8), 2))
        analyse(earlier)

    ties = create_domain(first_team(), "Ties")
    cited = [record(f"{name} kettle", url=f"https://o{n}.example/", site=name) for n, name in enumerate(NAMES)]
    citing = record("All kettles", 1, url="https://list.example/", links=tuple(one.url for one in cited))
    add(ties, [*cited, citing, *about("strike", [day // 2 for day in range(120)]), *chatter(range(60), 8)])
    set_starred(list(ties.articles.filter(title__endswith=" kettle").values_list("pk", flat=True)))

    for domain in (ties, install_example(first_team())):
        for ending in formats:
            assert main(["report", "--domain", domain.name, "-o", f"{domain.slug}.{ending}"]) == 0
