"""Invented people whose names are also words, a namesake, and the team's private remarks.

samples/format-1.json is this scene as release b501385 froze it, by samples/make.py. Change neither without the other.
"""

from dataclasses import replace
from datetime import UTC, date, datetime

from socialminer.analysis.volume.notes import pin_note
from socialminer.corpus.annotations.models import Star
from socialminer.corpus.domains import set_query
from socialminer.corpus.select.selection import Selection
from tests.factories import add, analyse, record
from tests.story_examples import about, chatter

FINDING = "Volume was flat in May and June; it may rise, says Sam."
PRIVATE = ("acme-secret", "late-export", "lawyers", "boss asked")
GOSSIP = "Zorblax sprockets rust"


def stage(domain):
    """Returns the selection of May 2024, in which day 120 is the first."""
    recall, strike = about("recall", [130] * 24 + [131] * 8), about("strike", [140, 140, 141, 141, 142, 142])
    recall = [replace(row, author=f"Reporter Number{n}", channel="news") for n, row in enumerate(recall)]
    strike[0] = replace(strike[0], author="TIME", site="TIME", channel="news")
    rows = [
        *chatter(range(90, 151), 2),
        *recall,
        *strike,
        record("Brewlux glimmerfast lids", 125, author="May", channel="blog", url="https://lids.example/may"),
        record("Brewlux kettle in March", 60, author="Volume", channel="blog", url="https://old.example/1"),
    ]
    for host, word in (("north", "quuxmalady"), ("south", "snorkelitis")):
        post = {"author": "Sam", "channel": "blog", "url": f"https://{host}.example/sam", "local_id": host}
        rows.append(record(f"My {word} and Brewlux", 135, text=f"Private {word} matters.", **post))
        rows.append(record("", 136, text="Get well soon.", author=f"Kind {host.title()}er", thread=host))
    for n, tail in enumerate(["in a week", "too fast", "at once", "in the rain", "like mad", "all over"]):
        url = f"https://x.com/qn77/status/{n}"
        rows.append(record(f"{GOSSIP} {tail}", 145, author="Quillon Ash", channel="x", url=url))
    add(domain, rows, source="acme-secret.csv")
    late = [record(f"Brewlux late item {n}", 130 + n % 2, url=f"https://late.example/{n}") for n in range(30)]
    add(domain, late, source="late-export.csv")
    for article in domain.articles.filter(author__name__in=["Sam", "May"]):
        Star.objects.create(article=article)
    pin_note(domain, date(2024, 5, 11), "Do not tell the lawyers.")
    for query in ("Brewlux", "Brewlux OR Aria"):
        set_query(domain, query)
    domain.query_versions.update(reason="The boss asked", created_at=datetime(2024, 5, 20, tzinfo=UTC))
    analyse(domain)
    return Selection(domain, date(2024, 5, 1), date(2024, 5, 31))
