"""Sentences about collection as a client may read them.

The names of imported files, and the reasons given for query edits, were written for colleagues.
"""

import re

from django.utils.text import capfirst

from socialminer.analysis.volume.notes import Notice
from socialminer.analysis.volume.peaks import Peak
from socialminer.corpus.models import Domain, Source
from socialminer.corpus.select.request_cache import cached_per_request


@cached_per_request
def file_names(domain: Domain) -> dict[int, str]:
    """By source."""
    return dict(domain.sources.filter(kind=Source.FILE).values_list("pk", "name"))


def without_file_names(domain: Domain, text: str) -> str:
    """For a sentence about sources, before it is shortened."""
    names = "|".join(map(re.escape, sorted(file_names(domain).values(), key=len, reverse=True)))
    return re.sub(rf"(?<!\w)(?:{names})(?!\w)", "a data file", text) if names else text


def notice_text(domain: Domain, notice: Notice) -> str:
    for reason in domain.query_versions.exclude(reason="").values_list("reason", flat=True):
        if notice.text.endswith(f"): {reason}"):
            return f"{notice.text.removesuffix(f': {reason}')}."
    return without_file_names(domain, notice.text)


def peak_explanation(peak: Peak) -> str:
    causes = without_file_names(peak.selection.domain, peak.explanation.removeprefix(peak.sentence).strip())
    return f"{peak.sentence} {capfirst(causes)}".strip()
