"""The search of one WordPress site: by its REST API, or by its search feed where the API is blocked."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime, timedelta
from itertools import count as counting
from typing import Any

from socialminer.sources.blogs.documents import read_document
from socialminer.sources.blogs.feeds import comments_in, read_feed
from socialminer.sources.http.errors import FetchError, Problem
from socialminer.sources.http.response import Response
from socialminer.sources.json_values import dig, json_of, listed, moment, text
from socialminer.sources.markup import plain_text, text_and_links
from socialminer.sources.records import Citation, DateOrigin, Record
from socialminer.sources.services.base import Service
from socialminer.sources.services.results import batch_of, frontier, required, results
from socialminer.sources.services.types import Hit, HitBatch, SearchRequest, SettingField
from socialminer.sources.services.wordpress_com import PINGS
from socialminer.sources.urls import usable_url

_API_RELATION = "https://api.w.org/"
_ITEMS_A_PAGE = 100
_COMMENT_PAGES = 20
_FEED_PAGES = 50


class WordPressSite(Service):
    key = "wordpress-site"
    name = "WordPress site"
    channel = "blog"
    description = "The whole archive of one site that runs WordPress, with its comments."
    fields = (SettingField("url", "Address of the site", "Such as blog.example.com.", required=True),)
    notices = ("Each site has its own terms.",)
    per_site = True
    overlap = timedelta(days=1)  # Editors often publish a draft under the time at which it was written.

    def walk(self, request: SearchRequest) -> Iterator[HitBatch]:
        """The cursor is the way in and the page to go on from: "api 3" or "feed 3"."""
        way, _, number = request.cursor.partition(" ")
        page = int(number) if way == "api" else 1
        # The site compares dates in its own zone, hence the margin.
        after = request.period.start - timedelta(days=1)
        search = {"search": request.text, "after": f"{after:%Y-%m-%dT%H:%M:%S}", "_embed": "author"}
        root = f"{self.url}/wp-json/"
        reply = self._api(root, "posts", search, page)
        if self._is_blocked(reply) and (advertised := self._advertised_root()) not in ("", root):
            root, reply = advertised, self._api(advertised, "posts", search, page)
        if self._is_blocked(reply):
            yield from self._walk_feed(request, int(number) if way == "feed" else 1)
            return
        while True:
            posts = [] if _is_past_the_end(reply) else results(self.data(reply))
            batch = batch_of(posts, lambda post: self._post(post, root))
            times = (moment(post, "date_gmt") for post in posts)
            batch.reached = request.period.start if _is_last(reply, page, posts) else frontier(times)
            page += 1
            batch.cursor = f"api {page}"
            yield batch
            reply = self._api(root, "posts", search, page)

    def _api(self, root: str, kind: str, params: dict[str, str], page: int) -> Response:
        paging = {"per_page": str(_ITEMS_A_PAGE), "page": str(page)}
        return self.client.get(f"{root}wp/v2/{kind}", params | paging, gap=self.gap, seconds=self.timeout)

    def _is_blocked(self, reply: Response) -> bool:
        """Whether the site keeps its API shut. A bot check or an outage is an error, and no reason to try elsewhere."""
        if reply.throttled or reply.status >= 500 or reply.headers.get("cf-mitigated") == "challenge":
            self.ensure_ok(reply)
        return not (_is_past_the_end(reply) or (reply.status == 200 and isinstance(json_of(reply.body), list)))

    def _advertised_root(self) -> str:
        try:
            home = self.client.get(f"{self.url}/", robots=True, gap=self.gap).ensure_ok()
        except FetchError as error:
            if error.problem in (Problem.BOT_CHECK, Problem.THROTTLED):
                raise
            return ""
        page = read_document(home)
        root = home.link(_API_RELATION) or next(map(page.address, page.related(_API_RELATION)), "")
        return root and root.rstrip("/") + "/"

    def _walk_feed(self, request: SearchRequest, first: int) -> Iterator[HitBatch]:
        seen: set[str] = set()
        times: list[datetime] = []
        for page in counting(first):
            params = {"s": request.text, "feed": "rss2", "orderby": "date", "order": "DESC", "paged": str(page)}
            reply = self.client.get(f"{self.url}/", params, gap=self.gap, seconds=self.timeout)
            if reply.status == 404 and page > 1:
                yield HitBatch(reached=request.period.start)
            self.ensure_ok(reply)
            feed = read_feed(reply)
            batch = HitBatch(unreadable=feed.unreadable, cursor=f"feed {page + 1}")
            for entry in feed.entries:
                thread = f"feed {entry.comments} {entry.record.url}" if entry.comments and entry.record.url else ""
                batch.hits.append(Hit(replace(entry.record, channel=self.channel), thread, entry.comment_count))
            times += [hit.record.published for hit in batch.hits if isinstance(hit.record.published, datetime)]
            urls = {hit.record.url for hit in batch.hits}
            if urls <= seen or page >= _FEED_PAGES:  # Unless the page is empty, the site does not page or has more.
                batch.reached, batch.capped = request.period.start, bool(urls)
            elif times == sorted(times, reverse=True):  # Some sites rank by relevance, whatever is asked.
                batch.reached = frontier(times)
            seen |= urls
            yield batch

    def read_thread(self, thread: str) -> Iterator[HitBatch]:
        """A thread is "api {root} {post id}", or "feed {comment feed} {article}"."""
        way, address, post = thread.split(" ", 2)
        if way == "feed":
            reply = self.client.get(address, gap=self.gap, seconds=self.timeout)
            self.ensure_ok(reply)
            yield HitBatch([Hit(replace(each, channel=self.channel)) for each in comments_in(read_feed(reply), post)])
            return
        for page in range(1, _COMMENT_PAGES + 1):
            reply = self._api(address, "comments", {"post": post, "order": "asc"}, page)
            items = results(self.data(reply))
            comments = [item for item in items if text(item, "type") not in PINGS]
            batch = batch_of(comments, lambda comment: self._comment(comment, post))
            linking = (usable_url(text(item, "author_url")) for item in items if text(item, "type") in PINGS)
            batch.citations = [Citation(url, self._id(post)) for url in linking if url]
            yield batch
            if _is_last(reply, page, items):
                return
        yield HitBatch(capped=True)

    def _id(self, number: str) -> str:
        return f"wordpress:{self.url.partition('://')[2]}:{number}"

    def _post(self, post: Any, root: str) -> Hit:
        url, number = required(usable_url(text(post, "link"))), required(text(post, "id"))
        body, links = text_and_links(text(post, "content", "rendered") or text(post, "excerpt", "rendered"), url)
        record = Record(
            title=plain_text(text(post, "title", "rendered")),
            text=body,
            url=url,
            author=next((plain_text(text(author, "name")) for author in listed(post, "_embedded", "author")), ""),
            published=moment(post, "date_gmt"),
            date_origin=DateOrigin.FEED,
            links=links,
            vendor_id=self._id(number),
            channel=self.channel,
            headline_only=dig(post, "content", "protected") is True,
        )
        return Hit(record, f"api {root} {number}")

    def _comment(self, comment: Any, post: str) -> Hit:
        url, parent = usable_url(text(comment, "link")), text(comment, "parent")
        body, links = text_and_links(text(comment, "content", "rendered"), url)
        record = Record(
            text=body,
            url=url,
            author=plain_text(text(comment, "author_name")),
            published=moment(comment, "date_gmt"),
            date_origin=DateOrigin.FEED,
            links=links,
            vendor_id=self._id(f"c{required(text(comment, 'id'))}"),
            thread=self._id(post),
            parent=self._id(post if parent in ("", "0") else f"c{parent}"),
            channel=self.channel,
        )
        return Hit(record)


def _is_past_the_end(reply: Response) -> bool:
    return reply.status == 400 and text(json_of(reply.body), "code") == "rest_post_invalid_page_number"


def _is_last(reply: Response, page: int, items: list[Any]) -> bool:
    pages = reply.headers.get("x-wp-totalpages", "")
    return page >= int(pages) if pages.isdecimal() else len(items) < _ITEMS_A_PAGE
