"""Puts the example into a team's store, through the same path as any other articles."""

from datetime import timedelta

from django.db import transaction

from socialminer.accounts.models import Team
from socialminer.corpus.brands import save_rival
from socialminer.corpus.bulk import refresh_statistics
from socialminer.corpus.domains import create_domain
from socialminer.corpus.ingest import finish_batch, ingest
from socialminer.corpus.models import Batch, Domain, Source
from socialminer.corpus.selection import Selection
from socialminer.corpus.workbench.searches import save_search
from socialminer.web.example.invent import invent_articles, invent_blogroll, script


def install_example(team: Team) -> Domain:
    """The team's example domain, made now if it has none. Its last day is yesterday."""
    brand = script()["brand"]
    with transaction.atomic():
        # The lock makes the second half of a double click wait, and then find what the first has made.
        if existing := Team.objects.select_for_update().get(pk=team.pk).domains.filter(is_example=True).first():
            return existing
        domain = create_domain(team, f"{brand} (example)", query=brand, is_example=True, **script()["settings"])
        articles = invent_articles(domain.today() - timedelta(1))
        for name, rows in (("Invented articles", articles), ("Invented blogroll", invent_blogroll())):
            source = Source.objects.create(domain=domain, kind=Source.FILE, key=name, name=name)
            batch = Batch.objects.create(source=source)
            ingest(batch, rows)
            finish_batch(batch)
        refresh_statistics()
        for rival in script()["rivals"]:
            save_rival(domain, rival, rival)
        launch = script()["launch"]
        domain.milestones.create(day=domain.today() - timedelta(script()["days"] - launch["day"]), name=launch["name"])
        for name, query in script()["categories"].items():
            save_search(Selection(domain, query=query), name, tagging=True)
    return domain
