"""Bluesky's post search, signed in with an app password."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, timedelta
from typing import Any

from socialminer.mining.query.broad import Branch
from socialminer.sources.http.response import Response
from socialminer.sources.json_values import count, dig, json_of, listed, moment, text, total
from socialminer.sources.locales import language_code
from socialminer.sources.markup import usable_links
from socialminer.sources.records import DateOrigin, Record
from socialminer.sources.services.base import Service, quoted
from socialminer.sources.services.results import Unreadable, batch_of, frontier, results, wrong_shape
from socialminer.sources.services.types import Hit, HitBatch, SearchRequest, ServiceError, SettingField, Status

_POST_URI = re.compile(r"at://([\w:.%-]+)/app\.bsky\.feed\.post/([\w:.~-]+)")
_HASHTAG = re.compile(r"#\w+")
_SECOND = timedelta(seconds=1)
_POSTS_A_PAGE = 100
_THREAD_REQUESTS = 10


class Bluesky(Service):
    key = "bluesky"
    name = "Bluesky"
    channel = "bluesky"
    description = "Public posts and replies on Bluesky. Needs an account, which is free."
    fields = (
        SettingField("identifier", "Handle", "Such as name.bsky.social.", required=True),
        SettingField(
            "password",
            "App password",
            "Create one in Bluesky under Settings, Privacy and security, App passwords.",
            secret=True,
            required=True,
        ),
        SettingField("url", "Address of the account's server", default="https://bsky.social"),
    )
    notices = (
        "Bluesky means its search for people's own queries and not as a data feed, so poll it sparingly.",
        "Authors who hide their posts from signed-out readers are left out.",
    )
    max_pages = 30
    meanings = {401: Status.NEEDS_CREDENTIALS}

    def searches(self, branches: Sequence[Branch]) -> list[str]:
        return [" ".join(term if _HASHTAG.fullmatch(term) else quoted(term) for term in branch) for branch in branches]

    def walk(self, request: SearchRequest) -> Iterator[HitBatch]:
        search = {
            "q": request.text,
            "sort": "latest",
            "limit": str(_POSTS_A_PAGE),
            "since": _stamp(request.period.start),
        }
        search |= {"lang": request.language} if request.language else {}
        end = oldest = request.period.end
        cursor, used, received = "", {""}, 0
        while True:
            paging = {"until": _stamp(end + _SECOND), **({"cursor": cursor} if cursor else {})}
            data = self._call("app.bsky.feed.searchPosts", search | paging)
            posts = results(data, "posts")
            batch = batch_of(posts, _post)
            oldest = min(oldest, (frontier(map(_published, posts)) or oldest).replace(microsecond=0))
            received += len(posts)
            used.add(cursor)
            cursor = text(data, "cursor")
            if cursor in used or not posts:
                # A cursor that gives out looks like the end, so after a long run we ask again for what is older.
                if received < _POSTS_A_PAGE / 2:
                    oldest = request.period.start
                elif oldest == end:
                    oldest, batch.capped = end - _SECOND, True
                end, cursor, used, received = oldest, "", {""}, 0
            batch.reached = oldest
            yield batch

    def read_thread(self, thread: str) -> Iterator[HitBatch]:
        roots = [thread]
        for _ in range(_THREAD_REQUESTS):
            data = self._call("app.bsky.feed.getPostThread", {"uri": roots.pop(), "depth": "6", "parentHeight": "0"})
            if not isinstance(top := dig(data, "thread"), dict):
                raise wrong_shape()
            posts, cut, waiting = [], False, [top]
            while waiting:
                node = waiting.pop()
                if not dig(node, "post"):  # The stub of a deleted or blocked post.
                    continue
                replies, expected = listed(node, "replies"), count(node, "post", "replyCount") or 0
                if expected and "replies" not in node and node is not top:  # As deep as one request goes.
                    roots.append(text(node, "post", "uri"))
                    continue
                posts.append(node["post"])
                cut |= len(replies) < expected
                waiting += reversed(replies)
            batch = batch_of(posts, _post)
            batch.capped = cut
            yield batch
            if not roots:
                return
        yield HitBatch(capped=True)

    def headers(self) -> dict[str, str]:
        return {"Authorization": f"Bearer {self.settings['access_token']}"}

    def _call(self, method: str, params: dict[str, str]) -> Any:
        self.secrets |= {self.settings.get("access_token", ""), self.settings.get("refresh_token", "")}
        if self.settings.get("session_of") != self._account():
            self._sign_in()
        reply = self.get(f"/xrpc/{method}", params)
        if _session_is_over(reply):
            self._refresh()
            reply = self.get(f"/xrpc/{method}", params)
        if _error(reply) == "BadQueryString":
            raise ServiceError(Status.BAD_QUERY, "Bluesky could not read it.")
        if _error(reply) == "NotFound":
            raise ServiceError(Status.FAILED, "The post has been deleted.", gone=True)
        return self.data(reply)

    def _account(self) -> str:
        """Ties a stored session to its settings: after an edit it is neither trusted nor sent to another server."""
        named = "\n".join([self.url, self.settings["identifier"], self.settings["password"]])
        return hashlib.sha256(named.encode()).hexdigest()

    def _sign_in(self) -> None:
        account = {"identifier": self.settings["identifier"].lstrip("@"), "password": self.settings["password"]}
        reply = self.client.post(f"{self.url}/xrpc/com.atproto.server.createSession", account, gap=self.gap)
        if reply.status in (400, 401):
            raise ServiceError(Status.NEEDS_CREDENTIALS, "Bluesky did not accept the handle and app password.")
        self._keep_session(reply)

    def _refresh(self) -> None:
        bearer = {"Authorization": f"Bearer {self.settings['refresh_token']}"}
        reply = self.client.post(f"{self.url}/xrpc/com.atproto.server.refreshSession", headers=bearer, gap=self.gap)
        if reply.status in (400, 401):
            self._sign_in()
        else:
            self._keep_session(reply)

    def _keep_session(self, reply: Response) -> None:
        """Sessions outlive the poll, since an account may sign in only 300 times a day."""
        data = self.data(reply)
        tokens = {"access_token": text(data, "accessJwt"), "refresh_token": text(data, "refreshJwt")}
        if not all(tokens.values()):
            raise wrong_shape()
        self.secrets.update(tokens.values())
        session = {**tokens, "session_of": self._account()}
        self.settings |= session
        if self.remember:
            self.remember(session)


def _error(reply: Response) -> str:
    return text(json_of(reply.body), "error") if reply.status == 400 else ""


def _session_is_over(reply: Response) -> bool:
    return reply.status == 401 or _error(reply) in ("ExpiredToken", "InvalidToken")


def _stamp(time: datetime) -> str:
    return f"{time.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}"


def _published(post: Any) -> datetime | None:
    """The author's clock says what it likes, but no post is newer than its arrival."""
    return min(filter(None, [moment(post, "record", "createdAt"), moment(post, "indexedAt")]), default=None)


def _post(post: Any) -> Hit | None:
    if not (uri := _POST_URI.fullmatch(text(post, "uri"))):
        raise Unreadable
    if any(text(label, "val") == "!no-unauthenticated" for label in listed(post, "author", "labels")):
        return None  # Reports and alerts travel to readers who are not signed in.
    content, profile = dig(post, "record"), f"https://bsky.app/profile/{uri[1]}"
    # Addresses in the text are cut short; the facets and the link card have them whole.
    links = [text(feature, "uri") for facet in listed(content, "facets") for feature in listed(facet, "features")]
    links += [text(post, "embed", "external", "uri"), text(post, "embed", "media", "external", "uri")]
    quotes = (text(content, "embed", "record", "uri"), text(content, "embed", "record", "record", "uri"))
    links += [f"https://bsky.app/profile/{it[1]}/post/{it[2]}" for each in quotes if (it := _POST_URI.fullmatch(each))]
    root, parent = (text(content, "reply", role, "uri") for role in ("root", "parent"))
    record = Record(
        text=text(content, "text"),
        url=f"{profile}/post/{uri[2]}",
        site=text(post, "author", "handle"),
        outlet_url=profile,
        author=text(post, "author", "handle"),
        published=_published(post),
        date_origin=DateOrigin.SERVICE,
        engagement=total(post, "likeCount", "repostCount", "replyCount", "quoteCount"),
        links=usable_links(links),
        vendor_id=f"bluesky:{uri[0]}",
        thread=root and f"bluesky:{root}",
        parent=parent and f"bluesky:{parent}",
        channel=Bluesky.channel,
        language=next((language_code(text(tag)) for tag in listed(content, "langs")), ""),
    )
    return Hit(record, uri[0], count(post, "replyCount"))
