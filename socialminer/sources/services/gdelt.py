"""GDELT's index of online news. It gives headlines only, never more than 250, and has no paging."""

import re
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from typing import Any

from socialminer.mining.query.broad import Branch
from socialminer.mining.text.titles import tidy_title
from socialminer.sources.json_values import json_of, moment, text
from socialminer.sources.locales import country_name, language_code
from socialminer.sources.markup import plain_text, storable
from socialminer.sources.records import DateOrigin, Record
from socialminer.sources.services.base import Service, quoted
from socialminer.sources.services.results import batch_of, required, results, wrong_shape
from socialminer.sources.services.types import Hit, HitBatch, SearchRequest, ServiceError, SettingField, Status
from socialminer.sources.urls import usable_url

_CEILING = 250
_SHORTEST_WINDOW = timedelta(hours=1)  # Less is refused with "Timespan is too short."
_LONGEST_QUERY = 220  # With the language, that stays under the 250 characters or so that the service takes.
_SHORTEST_TERM = 3
_PAUSE = 300.0
_SURELY_ACCEPTED = re.compile(r"[A-Za-z0-9]{3,}|[A-Za-z0-9]{3,}(?:[ -][A-Za-z0-9]+)+")
_ESCAPE = re.compile(rb'(\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})|\\')
_INSERTED_SPACE = re.compile(r"(?<=\d [.,]) (?=\d)| (?=[.,;:!?%)\]])|(?<=[(\[$£€]) ")
_LANGUAGE_NAMES = (
    "arabic bengali bulgarian catalan chinese croatian czech danish dutch english estonian finnish french german greek "
    "hebrew hindi hungarian indonesian italian japanese korean latvian lithuanian malay norwegian persian polish "
    "portuguese romanian russian serbian slovak slovenian spanish swedish tamil thai turkish ukrainian urdu vietnamese"
)
_LANGUAGES = {language_code(name): name for name in _LANGUAGE_NAMES.split()}  # Any other goes unfiltered.


class Gdelt(Service):
    key = "gdelt"
    name = "GDELT"
    channel = "news"
    description = "Headlines from news sites around the world, for the last three months."
    fields = (SettingField("url", "Address of the service", default="https://api.gdeltproject.org"),)
    notices = (
        "Free, also for commercial use, provided that you cite the GDELT Project and link to https://www.gdeltproject.org/.",
        "GDELT often turns requests away. Gaps are shown as gaps, and filled by later polls.",
    )
    default_on = True
    reads_pages = True
    reach = timedelta(days=89)
    overlap = timedelta(hours=2)
    max_pages = 20
    gap = 6.0
    timeout = 60.0

    def searches(self, branches: Sequence[Branch]) -> list[str]:
        """Requests are scarce, so lone terms share one. A term that may be refused goes alone, and costs no other."""
        groups: list[list[str]] = []
        alone = []
        for branch in branches:
            terms = [term.lstrip("#@") for term in branch]
            terms = [term for term in terms if len(term) >= _SHORTEST_TERM] or terms
            if len(terms) > 1 or not _SURELY_ACCEPTED.fullmatch(terms[0]):
                alone.append(" ".join(map(quoted, terms)))
            elif groups and len(" OR ".join([*groups[-1], quoted(terms[0])])) <= _LONGEST_QUERY:
                groups[-1].append(quoted(terms[0]))
            else:
                groups.append([quoted(terms[0])])
        return [f"({' OR '.join(group)})" if len(group) > 1 else group[0] for group in groups] + alone

    def walk(self, request: SearchRequest) -> Iterator[HitBatch]:
        """Halve the window while it overflows, and widen it again where news is thin. The cursor is its length."""
        start, end = request.period
        query = (
            f"{request.text} sourcelang:{_LANGUAGES[request.language]}"
            if request.language in _LANGUAGES
            else request.text
        )
        window = timedelta(seconds=int(request.cursor)) if request.cursor else end - start
        while True:
            window = max(timedelta(seconds=min(window, end - start).total_seconds() // 1), _SHORTEST_WINDOW)
            articles = self._articles(query, end - window, end)
            batch = batch_of(articles, _article)
            overflows = len(articles) >= _CEILING
            if overflows and window > _SHORTEST_WINDOW:
                window /= 2
            else:
                batch.reached = end = end - window
                batch.capped = overflows
                window *= 2 if len(articles) < _CEILING / 3 else 1
            batch.cursor = str(int(window.total_seconds()))
            yield batch

    def _articles(self, query: str, start: datetime, end: datetime) -> list[Any]:
        window = {"startdatetime": f"{start:%Y%m%d%H%M%S}", "enddatetime": f"{end:%Y%m%d%H%M%S}"}
        listing = {"mode": "artlist", "format": "json", "maxrecords": str(_CEILING), "sort": "datedesc"}
        reply = self.get("/api/v2/doc/doc", {"query": query, **listing, **window})
        body = reply.body.strip()
        if reply.status == 429 or body.startswith(b"Please limit requests"):
            pause = reply.retry_after or _PAUSE
            self.client.pause(reply.host, pause)
            raise ServiceError(Status.THROTTLED, "GDELT asked us to slow down.", pause)
        self.ensure_ok(reply)
        if body[:1].isalpha():  # Query errors come as a sentence, with status 200.
            raise ServiceError(Status.BAD_QUERY, f"GDELT said: {storable(body[:300].decode(errors='replace'))}")
        data = json_of(_ESCAPE.sub(lambda escape: escape[1] or b"", body))  # Headlines bring stray backslashes.
        if not isinstance(data, dict):
            raise wrong_shape()
        return results(data, "articles") if data else []


def _article(article: Any) -> Hit:
    record = Record(
        title=tidy_title(_INSERTED_SPACE.sub("", " ".join(plain_text(text(article, "title")).split()))),
        url=required(usable_url(text(article, "url"))),
        site=text(article, "domain"),
        published=moment(article, "seendate"),
        date_origin=DateOrigin.SEEN,
        channel=Gdelt.channel,
        language=language_code(text(article, "language")),
        country=country_name(text(article, "sourcecountry")),
        matched_by_source=True,
    )
    return Hit(record)
