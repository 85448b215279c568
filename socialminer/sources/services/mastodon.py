"""The hashtag timelines of one Mastodon server."""

import re
from collections.abc import Iterator, Mapping, Sequence
from datetime import timedelta
from typing import Any
from urllib.parse import parse_qs, quote, urlsplit

from socialminer.mining.query.broad import Branch
from socialminer.sources.http.addresses import RequestTarget
from socialminer.sources.json_values import count, dig, listed, moment, text, total
from socialminer.sources.locales import language_code
from socialminer.sources.markup import text_and_links, usable_links
from socialminer.sources.records import DateOrigin, Record
from socialminer.sources.services.base import Service
from socialminer.sources.services.results import batch_of, frontier, required, results
from socialminer.sources.services.types import Hit, HitBatch, SearchRequest, ServiceError, SettingField, Status
from socialminer.sources.urls import usable_url

_MENTION_OR_HASHTAG = re.compile(r'<a\s(?=[^<>]*(?:class="[^"<>]*\b(?:mention|hashtag)\b|rel="tag"))[^<>]*>')
_NOT_IN_A_TAG = re.compile(r"[\s!-/:-@\[-^`{-~’]+")
# Signed out, a thread stops at about 40 ancestors and 60 replies; it can fall a little short of that.
_LIKELY_CUT = {"ancestors": 38, "descendants": 55}
_LIKELY_CUT_WITH_TOKEN = 4_000


class Mastodon(Service):
    key = "mastodon"
    name = "Mastodon"
    channel = "mastodon"
    description = "Public posts that carry the subject as a hashtag, as far as they have reached one server."
    fields = (
        SettingField("url", "Server", "A large server sees the most.", default="https://mastodon.social"),
        SettingField("token", "Access token", "Only for a server that shows nothing to visitors.", secret=True),
    )
    notices = (
        "Only hashtags can be searched. For a name of several words, add its hashtag to the query as a spelling.",
        "Authors who have not agreed to be indexed are left out, and they are many. Each server has its own terms.",
    )
    per_site = True
    overlap = timedelta(hours=6)  # Posts from other servers arrive late.
    gap = 1.1
    meanings = {401: Status.NEEDS_CREDENTIALS, 403: Status.NEEDS_CREDENTIALS, 422: Status.NEEDS_CREDENTIALS}

    @property
    def url(self) -> str:
        return RequestTarget.of(super().url).origin  # People paste the page they are on.

    def headers(self) -> dict[str, str]:
        return {"Authorization": f"Bearer {self.settings['token']}"} if self.settings["token"] else {}

    def searches(self, branches: Sequence[Branch]) -> list[str]:
        """One tag for each alternative: the hashtag in it, or else its first term, which is usually the subject."""
        terms = (next((term for term in branch if term.startswith("#")), branch[0]) for branch in branches)
        return [f"#{tag}" for term in terms if (tag := _NOT_IN_A_TAG.sub("", term).lower())]

    def walk(self, request: SearchRequest) -> Iterator[HitBatch]:
        below = request.cursor
        while True:
            params = {"limit": "40", **({"max_id": below} if below else {})}
            reply = self.get(f"/api/v1/timelines/tag/{quote(request.text.lstrip('#'), safe='')}", params)
            statuses = [] if reply.status == 404 else results(self.data(reply))
            if not statuses and (reply.status == 404 or not below):
                self._ensure_timelines_are_open(must_answer=reply.status == 404)
            batch = batch_of(statuses, lambda status: self._status(status, {}, ""))
            # Only the number is taken from the header, so the token goes to no address of the server's choosing.
            linked = parse_qs(urlsplit(reply.link("next")).query).get("max_id")
            batch.cursor = linked[0] if linked else text(statuses[-1], "id") if statuses else ""
            if statuses and batch.cursor not in ("", below):
                batch.reached = frontier(moment(status, "created_at") for status in statuses)
            else:
                batch.reached, batch.capped = request.period.start, bool(statuses and batch.cursor)
            below = batch.cursor
            yield batch

    def _ensure_timelines_are_open(self, must_answer: bool) -> None:
        """A timeline that is switched off is empty, just like that of an unused tag."""
        reply = self.get("/api/v2/instance")
        if reply.status == 404 and not must_answer:  # An old server, which cannot switch them off silently.
            return
        access = dig(self.data(reply), "configuration", "timelines_access", "hashtag_feeds")
        levels = {text(access, origin) or "public" for origin in ("local", "remote")}
        if levels == {"disabled"}:
            raise ServiceError(Status.FAILED, f"{reply.host} has switched its hashtag timelines off.")
        if "public" not in levels and not self.settings["token"]:
            raise ServiceError(Status.NEEDS_CREDENTIALS, f"{reply.host} shows hashtags only to its own members.")

    def read_thread(self, thread: str) -> Iterator[HitBatch]:
        path = f"/api/v1/statuses/{quote(thread, safe='')}"
        context = self.data(self.get(f"{path}/context"))
        statuses = [*results(context, "ancestors"), self.data(self.get(path)), *results(context, "descendants")]
        # Parents are named by numbers that hold on this server alone.
        uris = {text(status, "id"): text(status, "uri") for status in statuses}
        batch = batch_of(statuses, lambda status: self._status(status, uris, text(statuses[0], "uri")))
        batch.capped = any(
            len(listed(context, part)) >= (_LIKELY_CUT_WITH_TOKEN if self.settings["token"] else most)
            for part, most in _LIKELY_CUT.items()
        )
        yield batch

    def _status(self, status: Any, uris: Mapping[str, str], opener: str) -> Hit | None:
        uri, account = required(text(status, "uri")), dig(status, "account")
        unlisted = dig(account, "noindex") is True or dig(account, "indexable") is False
        if unlisted or text(status, "visibility") in ("private", "direct"):
            return None
        url = usable_url(text(status, "url")) or usable_url(uri)
        body, links = text_and_links(_MENTION_OR_HASHTAG.sub("<a>", text(status, "content")), url)
        author = text(account, "acct")
        if author and "@" not in author:
            author = f"{author}@{RequestTarget.of(self.url).authority}"
        answers = text(status, "in_reply_to_id")
        parent = uris.get(answers, "") if answers else ""
        record = Record(
            text="\n".join(filter(None, [text(status, "spoiler_text"), body])),
            url=url,
            site=author,
            outlet_url=usable_url(text(account, "url")),
            author=author,
            published=moment(status, "created_at"),
            date_origin=DateOrigin.SERVICE,
            engagement=total(status, "replies_count", "reblogs_count", "favourites_count"),
            links=usable_links([*links, text(status, "card", "url")]),
            vendor_id=f"mastodon:{uri}",
            thread=f"mastodon:{opener}" if opener not in ("", uri) else "",
            parent=parent and f"mastodon:{parent}",
            channel=self.channel,
            language=language_code(text(status, "language")),
        )
        # A reply learns its parent only from its thread, which is therefore worth reading whatever the count.
        return Hit(record, text(status, "id"), None if answers else count(status, "replies_count"))
