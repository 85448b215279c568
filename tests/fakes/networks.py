"""Stand-ins for Bluesky and a Mastodon server."""

import json
import time
from datetime import datetime

from tests.fakes.server import json_reply
from tests.fakes.services import FakeService, stamp


class FakeBluesky(FakeService):
    key = "bluesky"
    handle, password = "analyst.example", "fake-app-password"
    deepest_cursor = 1_000  # Past this many results the cursor gives out.
    sign_ins = 0
    _session = 0

    @property
    def settings(self):
        return {"url": self.url, "identifier": self.handle, "password": self.password}

    @property
    def throttled(self):
        headers = {"RateLimit-Remaining": "0", "RateLimit-Reset": str(int(time.time()) + 200)}
        return json_reply({"error": "RateLimitExceeded"}, 429, headers)

    def routes(self):
        self.access = self.refresh = None  # Set either to None to let it expire.
        self.add("/xrpc/com.atproto.server.createSession", self._sign_in)
        self.add("/xrpc/com.atproto.server.refreshSession", self._refresh)
        self.add("/xrpc/app.bsky.feed.searchPosts", lambda request: self._refused(request) or self._search(request))
        self.add("/xrpc/app.bsky.feed.getPostThread", lambda request: self._refused(request) or self._tree(request))

    def _sign_in(self, request):
        if json.loads(request.body) != {"identifier": self.handle, "password": self.password}:
            return json_reply({"error": "AuthenticationRequired", "message": "Invalid identifier or password"}, 401)
        self.sign_ins += 1
        return self._new_session()

    def _refresh(self, request):
        if request.method != "POST" or request.body or request.headers["Authorization"] != f"Bearer {self.refresh}":
            return json_reply({"error": "ExpiredToken"}, 400)
        return self._new_session()

    def _new_session(self):
        self._session += 1
        self.access, self.refresh = f"access-jwt-{self._session}", f"refresh-jwt-{self._session}"
        return json_reply({"accessJwt": self.access, "refreshJwt": self.refresh})

    def _refused(self, request):
        if request.headers["Authorization"] != f"Bearer {self.access}":
            return json_reply({"error": "ExpiredToken", "message": "Token has expired"}, 400)
        return None

    def _search(self, request):
        since, until = (datetime.fromisoformat(request.param(name)) for name in ("since", "until"))
        found = [post for post in self.matching(request.param("q")) if since <= min(post.published, post.seen) < until]
        start = int(request.param("cursor", "0"))
        end = start + min(int(request.param("limit", "25")), 100)
        more = {"cursor": str(end)} if end < min(len(found), self.deepest_cursor) else {}
        return json_reply({"posts": [self._view(post) for post in found[start:end]], **more})

    def _tree(self, request):
        if not (post := self.post(request.param("uri").rpartition("/")[2])):
            return json_reply({"error": "NotFound", "message": "Post not found"}, 400)
        return json_reply({"thread": self._node(post, int(request.param("depth", "6")))})

    def _node(self, post, depth):
        """A post without an author stands for a blocked one."""
        if not post.author:
            return {"uri": self._uri(post), "blocked": True}
        replies = {"replies": [self._node(child, depth - 1) for child in self.children(post)]} if depth else {}
        return {"post": self._view(post), **replies}

    def _uri(self, post):
        return f"at://did:plc:{post.author}/app.bsky.feed.post/{post.id}"

    def _view(self, post):
        record = {
            "text": f"{post.title} {post.text}".strip(),
            "createdAt": stamp(post.published),
            "langs": ["en-GB"],
            "facets": [{"features": [{"uri": link}]} for link in post.links],
        }
        if ancestors := self.ancestors(post):
            record["reply"] = {"root": {"uri": self._uri(ancestors[0])}, "parent": {"uri": self._uri(ancestors[-1])}}
        labels = [{"val": "!no-unauthenticated"}] if post.private else []
        return {
            "uri": self._uri(post),
            "author": {"did": f"did:plc:{post.author}", "handle": f"{post.author}.example", "labels": labels},
            "record": record,
            "indexedAt": stamp(post.seen),
            "likeCount": post.likes,
            "replyCount": len(self.children(post)),
            **({"embed": {"media": {"external": {"uri": post.url}}}} if post.url else {}),
        }


class FakeMastodon(FakeService):
    """Lists the posts whose text holds the hashtag, in order of arrival."""

    key = "mastodon"
    hashtag_feeds = "public"  # Or "authenticated" or "disabled", which make every timeline look empty.
    token = "fake-user-token"

    def routes(self):
        self.add("/api/v2/instance", self._instance)
        self.match(r"/api/v1/timelines/tag/([^/]+)", self._timeline)
        self.match(r"/api/v1/statuses/(\d+)(/context)?", self._status_or_context)

    def _instance(self, request):
        access = {"hashtag_feeds": {"local": self.hashtag_feeds, "remote": self.hashtag_feeds}}
        return json_reply({"configuration": {"timelines_access": access}})

    def _timeline(self, request, tag):
        signed_in = request.headers["Authorization"] == f"Bearer {self.token}"
        if request.headers["Authorization"] and not signed_in:
            return json_reply({"error": "The access token is invalid"}, 401)
        is_open = self.hashtag_feeds == "public" or (self.hashtag_feeds == "authenticated" and signed_in)
        found = self.matching(f"#{tag}") if is_open else []
        if below := request.param("max_id"):
            found = [post for post in found if self._number(post) < int(below)]
        found = found[: min(int(request.param("limit", "20")), 40)]
        if not found:
            return json_reply([])
        base = self.url + request.path
        link = f'<{base}?max_id={self._number(found[-1])}>; rel="next", <{base}?min_id=1>; rel="prev"'
        return json_reply([self._status(post) for post in found], headers={"Link": link})

    def _status_or_context(self, request, number, context):
        if not (post := self.post(int(number) % 10**7)):
            return json_reply({"error": "Record not found"}, 404)
        if not context:
            return json_reply(self._status(post))
        parts = {"ancestors": self.ancestors(post)[-40:], "descendants": self.descendants(post)[:59]}
        return json_reply({name: [self._status(each) for each in posts] for name, posts in parts.items()})

    def _number(self, post):
        return int(post.seen.timestamp()) * 10**7 + post.id

    def _status(self, post):
        profile = f"{self.url}/@{post.author}"
        tag = f'<a href="{self.url}/tags/news" class="mention hashtag" rel="tag">#<span>news</span></a>'
        return {
            "id": str(self._number(post)),
            "uri": f"{self.url}/users/{post.author}/statuses/{post.id}",
            "url": f"{profile}/{post.id}",
            "created_at": stamp(post.published),
            "content": f"{post.html}<p>{tag}</p>",
            "spoiler_text": post.title,
            "visibility": "public",
            "language": "en",
            "account": {"acct": post.author, "url": profile, "indexable": not post.private},
            "in_reply_to_id": post.parent and str(self._number(self.post(post.parent))),
            "replies_count": len(self.children(post)),
            "favourites_count": post.likes,
            "reblogs_count": 0,
            "card": {"url": post.url} if post.url else None,
        }
