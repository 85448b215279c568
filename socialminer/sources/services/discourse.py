"""The search and topics of one Discourse forum."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import UTC, date, datetime, time, timedelta
from typing import Any
from urllib.parse import quote

from socialminer.mining.query.broad import Branch
from socialminer.sources.http.addresses import RequestTarget
from socialminer.sources.http.response import LONGEST_PAUSE, Response
from socialminer.sources.json_values import count, dig, json_of, listed, moment, text
from socialminer.sources.markup import plain_text, text_and_links
from socialminer.sources.records import DateOrigin, Record
from socialminer.sources.services.base import Service
from socialminer.sources.services.results import batch_of, frontier, required, results
from socialminer.sources.services.types import Hit, HitBatch, SearchRequest, ServiceError, SettingField, Status

_PAGES = 10  # The eleventh is the first again.
_POSTS_A_REQUEST = 20
_MOST_POSTS = 1_000
_LIKE = 2
_DAY = timedelta(days=1)
_BUSY_PAUSE = 60.0
_PAGE_OF_THE_FORUM = re.compile(r"(?<=[^/])/(?:latest|top|new|categories|search|(?:c|t|tag)/.*)$")
_QUOTE = re.compile(r'<aside class="quote\b(?:(?!<aside\b).)*?</aside>', re.DOTALL)
_MENTION = re.compile(r'<a class="(?:mention|hashtag|lightbox|anchor)[^<>]*>')


class Discourse(Service):
    key = "discourse"
    name = "Discourse"
    channel = "forum"
    description = "Topics and replies on a forum that runs Discourse, as many makers' own communities do."
    fields = (
        SettingField("url", "Address of the forum", "Such as community.example.com.", required=True),
        SettingField("api_username", "User name", "Only for a forum that needs a login."),
        SettingField("api_key", "API key", "Only for a forum that needs a login. Its staff can make one.", secret=True),
    )
    notices = (
        "Forums close their search to crawlers in robots.txt. Social Miner uses it as an API client, and only on "
        "forums that you name. Check that the forum's terms allow this.",
    )
    per_site = True
    max_pages = 20
    gap = 4.0  # Visitors share a small allowance of searches.
    meanings = {400: Status.BAD_QUERY, 401: Status.NEEDS_CREDENTIALS, 403: Status.NEEDS_CREDENTIALS}

    @property
    def url(self) -> str:
        return _PAGE_OF_THE_FORUM.sub("", super().url)

    def headers(self) -> dict[str, str]:
        key, user = self.settings["api_key"], self.settings["api_username"]
        return {"Api-Key": key, **({"Api-Username": user} if user else {})} if key else {}

    def searches(self, branches: Sequence[Branch]) -> list[str]:
        return super().searches([tuple(term.lstrip("#@") for term in branch) for branch in branches])  # Both filter.

    def ensure_ok(self, reply: Response) -> None:
        if reply.status == 429 and (wait := count(json_of(reply.body), "extras", "wait_seconds")):
            raise self._busy(reply, min(wait, LONGEST_PAUSE))
        super().ensure_ok(reply)

    def walk(self, request: SearchRequest) -> Iterator[HitBatch]:
        """Past the last page, search again before the oldest day read. The cursor is that day and the page."""
        # Only whole days can be asked for, in a zone that we do not know, so both ends get a margin.
        after, oldest = (request.period.start - _DAY).date(), request.period.end
        day, number = (request.cursor or f"{oldest.date() + 2 * _DAY} 1").split()
        before, page = date.fromisoformat(day), int(number)
        while True:
            data = self._search(f"{request.text} order:latest after:{after} before:{before}", page)
            batch = self._found(data)
            oldest = min(oldest, frontier(moment(post, "created_at") for post in listed(data, "posts")) or oldest)
            if not dig(data, "grouped_search_result", "more_full_page_results"):
                oldest = request.period.start
            elif page < _PAGES:
                page += 1
            elif oldest.date() + _DAY < before:
                before, page = oldest.date() + _DAY, 1
            else:  # One day holds more topics than are served.
                before, page, batch.capped = before - _DAY, 1, True
                oldest = datetime.combine(before, time.min, UTC)
            batch.reached, batch.cursor = oldest, f"{before} {page}"
            yield batch

    def _search(self, words: str, page: int) -> Any:
        reply = self.get("/search.json", {"q": words, "page": page})
        data = self.data(reply)
        if dig(data, "grouped_search_result", "error"):  # Overload, with status 200 and no posts.
            raise self._busy(reply, _BUSY_PAUSE)
        if not isinstance(dig(data, "grouped_search_result"), dict):  # Without hits, that may be all there is.
            results(data, "posts")
        return data

    def _busy(self, reply: Response, seconds: float) -> ServiceError:
        self.client.pause(reply.host, seconds)
        return ServiceError(Status.THROTTLED, f"{reply.host} is busy and asked us to come back later.", seconds)

    def _found(self, data: Any) -> HitBatch:
        topics = {text(topic, "id"): topic for topic in listed(data, "topics")}

        def extract(post: Any) -> Hit:
            number = required(text(post, "topic_id"))
            record = replace(
                self._post(post, number, topics.get(number)),
                text=plain_text(text(post, "blurb")),
                date_origin=DateOrigin.SERVICE,
                engagement=count(post, "like_count"),
                parent="",
                matched_by_source=True,
            )
            # This is an extract of one post for the whole topic, so the thread is always worth reading.
            return Hit(record, number, None)

        return batch_of(listed(data, "posts"), extract)

    def read_thread(self, thread: str) -> Iterator[HitBatch]:
        path = f"/t/{quote(thread, safe='')}"
        topic = self.data(self.get(f"{path}.json", gap=1.0))
        posts = results(topic, "post_stream", "posts")
        yield self._written(posts, thread, topic)
        inline = {text(post, "id") for post in posts}
        rest = [number for each in listed(topic, "post_stream", "stream") if (number := text(each)) not in inline]
        newest = rest[-_MOST_POSTS:]
        for first in range(0, len(newest), _POSTS_A_REQUEST):
            reply = self.get(f"{path}/posts.json", {"post_ids[]": newest[first : first + _POSTS_A_REQUEST]}, gap=1.0)
            yield self._written(results(self.data(reply), "post_stream", "posts"), thread, topic)
        yield HitBatch(capped=len(rest) > len(newest))

    def _written(self, posts: list[Any], thread: str, topic: Any) -> HitBatch:
        """Leaves out notes such as "this topic was closed", staff whispers, and what was hidden or withdrawn."""
        ordinary = [post for post in posts if count(post, "post_type") in (1, None)]
        shown = [post for post in ordinary if not (dig(post, "hidden") or dig(post, "user_deleted"))]
        return batch_of(shown, lambda post: Hit(self._post(post, thread, topic)))

    def _post(self, post: Any, thread: str, topic: Any) -> Record:
        number, forum = required(text(post, "post_number")), self.url
        host, is_opener = RequestTarget.of(forum).authority, number == "1"
        url = f"{forum}/t/{quote(text(topic, 'slug') or 'topic', safe='%')}/{quote(thread)}/{quote(number)}"
        # Quoted passages are another post's words, and would count its mentions twice.
        body, links = text_and_links(_MENTION.sub("<a>", _QUOTE.sub("", text(post, "cooked"))), url)
        likes = [count(action, "count") for action in listed(post, "actions_summary") if count(action, "id") == _LIKE]
        prefix = f"discourse:{forum.partition('://')[2]}:{thread}"
        return Record(
            title=text(topic, "title") if is_opener else "",
            text=body,
            url=url,
            site=host,
            outlet_url=forum,
            author=text(post, "username"),
            published=moment(post, "created_at"),
            date_origin=DateOrigin.FEED,
            engagement=(likes and likes[0]) or 0,
            links=links,
            vendor_id=f"{prefix}:{number}",
            thread="" if is_opener else f"{prefix}:1",
            parent="" if is_opener else f"{prefix}:{text(post, 'reply_to_post_number') or 1}",
            channel=self.channel,
        )
