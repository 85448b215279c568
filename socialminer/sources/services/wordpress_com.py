"""The search of the WordPress.com Reader, which covers WordPress.com blogs and sites that run Jetpack."""

from collections.abc import Iterator
from typing import Any

from socialminer.sources.dates import parse_date
from socialminer.sources.json_values import count, dig, moment, text
from socialminer.sources.markup import plain_text, text_and_links
from socialminer.sources.records import Citation, DateOrigin, Record
from socialminer.sources.services.base import Service
from socialminer.sources.services.results import batch_of, frontier, required, results
from socialminer.sources.services.types import Hit, HitBatch, SearchRequest, ServiceError, SettingField, Status
from socialminer.sources.urls import usable_url

PINGS = ("pingback", "trackback")
_COMMENTS_A_PAGE = 100
_COMMENT_PAGES = 20


class WordPressCom(Service):
    key = "wordpress-com"
    name = "WordPress.com"
    channel = "blog"
    description = "Posts and comments on WordPress.com blogs and on sites that run Jetpack."
    fields = (SettingField("url", "Address of the service", default="https://public-api.wordpress.com"),)
    notices = ("Free under Automattic's API guidelines: no excessive calls, and stored copies are to be kept fresh.",)
    default_on = True
    reads_pages = True
    meanings = {400: Status.BAD_QUERY}

    def walk(self, request: SearchRequest) -> Iterator[HitBatch]:
        # No dates are sent: results are in order of indexing, and a filter on the date would lose what came late.
        search = {
            "q": request.text,
            "sort": "date",
            "number": "20",
            **({"lang": request.language} if request.language else {}),
        }
        handle, used = request.cursor, {""}
        while True:
            reply = self.get("/rest/v1.2/read/search", {**search, **({"page_handle": handle} if handle else {})})
            if reply.status == 400 and handle == request.cursor != "":  # The stored handle has gone stale.
                yield from self.walk(request._replace(cursor=""))
                return
            if reply.status == 400 and handle:  # The service will not page any further.
                yield HitBatch(reached=request.period.start, capped=True)
                return
            data = self.data(reply)
            posts = results(data, "posts")
            batch = batch_of(posts, _post)
            used.add(handle)
            handle = batch.cursor = text(data, "next_page")
            if handle in used:  # A short page is not the last; only a missing handle is. One that repeats is a cap.
                batch.reached, batch.capped = request.period.start, bool(handle)
            else:
                batch.reached = frontier(moment(post, "date_added") or moment(post, "date") for post in posts)
            yield batch

    def read_thread(self, thread: str) -> Iterator[HitBatch]:
        site, _, post = thread.partition(":")
        for page in range(1, _COMMENT_PAGES + 1):
            # Without `force`, the comments of a Jetpack site come with no likes.
            params = {"number": str(_COMMENTS_A_PAGE), "order": "ASC", "page": str(page), "force": "wpcom"}
            reply = self.get(f"/rest/v1.1/sites/{site}/posts/{post}/replies", params)
            if reply.status == 403:
                raise ServiceError(Status.FAILED, "The site is private.", gone=True)
            data = self.data(reply)
            items = results(data, "comments")
            comments = [item for item in items if text(item, "type") not in PINGS]
            batch = batch_of(comments, lambda comment: _comment(comment, site, post))
            linking = (usable_url(text(item, "author", "URL")) for item in items if text(item, "type") in PINGS)
            batch.citations = [Citation(url, f"wpcom:{thread}") for url in linking if url]
            yield batch
            found = count(data, "found")
            if not items or (page * _COMMENTS_A_PAGE >= found if found else len(items) < _COMMENTS_A_PAGE):
                return
        yield HitBatch(capped=True)


def _post(post: Any) -> Hit:
    url = required(usable_url(text(post, "URL")))
    body, links = text_and_links(text(post, "content") or text(post, "excerpt"), url)
    site, number = count(post, "site_ID"), count(post, "ID")
    # An external post only passes through the Reader: its numbers name no post there, and it has no comments.
    thread = f"{site}:{number}" if site and number and not dig(post, "is_external") else ""
    # Impossible offsets such as +91:00 occur; the day is still good.
    published = moment(post, "date") or parse_date(text(post, "date")[:10])
    record = Record(
        title=plain_text(text(post, "title")),
        text=body,
        url=url,
        site=plain_text(text(post, "site_name")),
        outlet_url=usable_url(text(post, "site_URL")),
        author=plain_text(text(post, "author", "name")),
        published=published or moment(post, "date_added"),
        date_origin=DateOrigin.SERVICE if published else DateOrigin.SEEN,
        engagement=count(post, "like_count"),
        links=links,
        vendor_id=thread and f"wpcom:{thread}",
        channel=WordPressCom.channel,
    )
    return Hit(record, thread, count(post, "discussion", "comment_count"))


def _comment(comment: Any, site: str, post: str) -> Hit:
    url, parent, opener = usable_url(text(comment, "URL")), text(comment, "parent", "ID"), f"wpcom:{site}:{post}"
    body, links = text_and_links(text(comment, "content"), url)
    record = Record(
        text=body,
        url=url,
        author=plain_text(text(comment, "author", "name")),
        published=moment(comment, "date"),
        date_origin=DateOrigin.SERVICE,
        engagement=count(comment, "like_count"),
        links=links,
        vendor_id=f"wpcom:{site}:c{required(text(comment, 'ID'))}",
        thread=opener,
        parent=f"wpcom:{site}:c{parent}" if parent else opener,
        channel=WordPressCom.channel,
    )
    return Hit(record)
