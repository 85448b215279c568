"""Hacker News, through Algolia's index of it."""

from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any
from urllib.parse import quote

from socialminer.sources.json_values import count, listed, moment, text
from socialminer.sources.markup import text_and_links, usable_links
from socialminer.sources.records import DateOrigin, Record
from socialminer.sources.services.base import Service
from socialminer.sources.services.results import batch_of, required, results, wrong_shape
from socialminer.sources.services.types import Hit, HitBatch, SearchRequest, SettingField, Status

_HOME = "https://news.ycombinator.com"
_HITS_A_PAGE = 100
_PAGES = 10  # No search is served past its thousandth hit.


class HackerNews(Service):
    key = "hacker-news"
    name = "Hacker News"
    channel = "forum"
    description = "Stories and comments on Hacker News, back to its beginning."
    fields = (SettingField("url", "Address of the service", default="https://hn.algolia.com"),)
    notices = ("Algolia allows 10,000 requests an hour from one address.",)
    default_on = True
    gap = 0.4
    meanings = {400: Status.BAD_QUERY, 403: Status.THROTTLED}

    def walk(self, request: SearchRequest) -> Iterator[HitBatch]:
        start, end = (int(edge.timestamp()) for edge in request.period)
        oldest, page = end, 0
        while True:
            data = self._search(request.text, start, end, page)
            hits = results(data, "hits")
            refused = not hits and bool(text(data, "message"))  # How the service says that it pages no further.
            if refused and page == 0:
                raise wrong_shape()
            batch = batch_of(hits, _hit)
            times = [time for hit in hits if (time := moment(hit, "created_at_i"))]
            oldest = min([oldest, *(int(time.timestamp()) for time in times)])
            # Pages in the middle can be empty and the totals are estimates, so both have to say that this is all.
            last = len(hits) < _HITS_A_PAGE and page + 1 >= (count(data, "nbPages") or 0) and not refused
            at_ceiling = refused or page + 1 == _PAGES
            if at_ceiling and oldest == end and not last:  # One second holds more hits than are served.
                oldest, batch.capped = end - 1, True
            batch.reached = request.period.start if last else datetime.fromtimestamp(oldest, UTC)
            yield batch
            end, page = (oldest, 0) if at_ceiling else (end, page + 1)

    def _search(self, words: str, start: int, end: int, page: int) -> Any:
        params = {
            "query": words,
            "tags": "(story,comment)",
            "numericFilters": f"created_at_i>={start},created_at_i<={end}",
            "hitsPerPage": str(_HITS_A_PAGE),
            "page": str(page),
            "typoTolerance": "false",  # Near misses and prefixes would swamp a brand's name.
            "queryType": "prefixNone",
        }
        return self.data(self.get("/api/v1/search_by_date", params))

    def read_thread(self, thread: str) -> Iterator[HitBatch]:
        root = self.data(self.get(f"/api/v1/items/{quote(thread, safe='')}"))
        results(root, "children")
        story = text(root, "story_id") or text(root, "id")
        nodes, waiting = [], [(root, text(root, "parent_id"))]
        while waiting:
            node, parent = waiting.pop()
            # A deleted comment keeps only its number. Its replies move up to the nearest that is left.
            if alive := bool(text(node, "author")):
                nodes.append({**node, "objectID": text(node, "id"), "story_id": story, "parent_id": parent})
            waiting += [(child, text(node, "id") if alive else parent) for child in reversed(listed(node, "children"))]
        yield batch_of(nodes, _hit)


def _hit(item: Any) -> Hit:
    number, parent, story = required(text(item, "objectID")), text(item, "parent_id"), text(item, "story_id")
    body, links = text_and_links(text(item, "comment_text") or text(item, "story_text") or text(item, "text"), _HOME)
    record = Record(
        title=text(item, "title"),
        text=body,
        url=f"{_HOME}/item?id={quote(number)}",
        site=HackerNews.name,
        outlet_url=_HOME,
        author=text(item, "author"),
        published=moment(item, "created_at_i"),
        date_origin=DateOrigin.SERVICE,
        engagement=count(item, "points"),
        links=usable_links([text(item, "url"), *links]),
        vendor_id=f"hn:{number}",
        thread=f"hn:{story}" if story and story != number else "",
        parent=parent and f"hn:{parent}",
        channel=HackerNews.channel,
    )
    # A comment brings the replies to itself, and not the whole of a story that may be about something else.
    return Hit(record, number, count(item, "num_comments"))
