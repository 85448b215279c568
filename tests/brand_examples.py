"""Invented exports about brands, and the jobs that read them, without the rest of the analysis."""

from socialminer.analysis.tone.work import RATE
from socialminer.corpus.annotations.work import INFER_BRANDS
from socialminer.corpus.brands import brands_of, save_rival
from socialminer.corpus.domains import set_query
from socialminer.jobs.models import Job
from socialminer.jobs.worker import finish
from tests.factories import record


def name_brands(domain, own, *rivals):
    """Returns each brand's key by its name."""
    set_query(domain, own)
    for name in rivals:
        save_rival(domain, name, name)
    return {brand.name: brand.key for brand in brands_of(domain)}


def news(title, days, each=1, **fields):
    """So many English articles a day, none of them a copy of another."""
    slug = "-".join(title.split())
    return [
        record(f"{title} {day}x{n}", day, language="en", url=f"https://news.example/{slug}/{day}/{n}", **fields)
        for day in days
        for n in range(each)
    ]


def infer(domain):
    _run(domain, [INFER_BRANDS])


def rate(domain):
    _run(domain, [INFER_BRANDS, RATE])


def _run(domain, kinds):
    assert [job.error for job in finish(kinds, Job.objects.filter(domain_id=domain.pk))] == []
    domain.refresh_from_db()
