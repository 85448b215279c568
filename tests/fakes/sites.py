"""Stand-ins for sites with a search of their own: a Discourse forum and a WordPress site."""

import re
from datetime import UTC, datetime
from email.utils import format_datetime
from html import escape

from tests.fakes.server import Reply, json_reply
from tests.fakes.services import FakeService, page_of, stamp


class FakeDiscourse(FakeService):
    key = "discourse"
    throttled = json_reply({"posts": [], "grouped_search_result": {"error": "Search is overloaded."}})
    page_size = 50
    api_key = None  # Set it to make the forum need a login.

    def routes(self):
        self.add("/robots.txt", "User-agent: *\nDisallow: /search")
        self.add("/search.json", self._search)
        self.match(r"/t/(\d+)(/posts)?\.json", self._topic)

    def _search(self, request):
        if request.headers["Api-Key"] != self.api_key:
            return json_reply({"errors": ["You need to be logged in to do that."]}, 403)
        filters = dict(re.findall(r"(order|after|before):(\S+)", request.param("q")))
        words = re.sub(r"(order|after|before):\S+", "", request.param("q")).strip()
        if len(words) < 3:
            return json_reply({"errors": ["You supplied invalid parameters to the request: q"]}, 400)
        after, before = (datetime.fromisoformat(filters[name]).replace(tzinfo=UTC) for name in ("after", "before"))
        newest_of_topic = {}
        for post in self.matching(words):
            if after < post.published < before:
                newest_of_topic.setdefault(self.opener(post), post)
        page = int(request.param("page", "1"))
        page = page if page <= 10 else 1
        found = page_of(list(newest_of_topic.items()), page, self.page_size)
        summary = {"more_full_page_results": len(newest_of_topic) > page * self.page_size or None, "error": None}
        posts = [{**self._common(post), "blurb": post.text[:300], "like_count": post.likes} for _, post in found]
        topics = [self._head(opener) for opener, _ in found]
        return json_reply({"posts": posts, **({"topics": topics} if topics else {}), "grouped_search_result": summary})

    def _topic(self, request, number, only_posts):
        if not (opener := self.post(number)):
            return json_reply({"errors": ["The requested URL or resource could not be found."]}, 404)
        stream = self._stream(opener)
        if only_posts:
            wanted = [post for post in stream if str(post.id) in request.query["post_ids[]"]]
            return json_reply({"post_stream": {"posts": [self._full(post) for post in wanted[:20]]}})
        inline = {"posts": [self._full(post) for post in stream[:20]], "stream": [post.id for post in stream]}
        return json_reply({**self._head(opener), "post_stream": inline})

    def _stream(self, opener):
        return [opener, *sorted(self.descendants(opener), key=lambda post: post.id)]

    def _number(self, post):
        return self._stream(self.opener(post)).index(post) + 1 if post.parent else 1

    def _head(self, opener):
        return {"id": opener.id, "title": opener.title, "slug": f"topic-{opener.id}", "tags": [{"name": "general"}]}

    def _common(self, post):
        place = {"topic_id": self.opener(post).id, "post_number": self._number(post)}
        return {"id": post.id, "username": post.author, "created_at": stamp(post.published), **place}

    def _full(self, post):
        parent = self._number(self.post(post.parent)) if post.parent else 1
        return {
            **self._common(post),
            "cooked": post.html,
            "post_type": 3 if post.private else 1,
            "reply_to_post_number": parent if parent > 1 else None,
            "actions_summary": [{"id": 2, "count": post.likes}] if post.likes else [],
        }


class FakeWordPressSite(FakeService):
    key = "wordpress-site"
    api_root = "/wp-json/"  # Another path, which the home page advertises; or None, for a site that blocks its API.
    feed_pages = True

    def routes(self):
        self.add("/", self._home)
        self.match(r"(.*/)wp/v2/(posts|comments)", self._api)
        self.match(r"/p/(\d+)/feed", lambda request, number: self._feed(self.descendants(self.post(number))))

    def _home(self, request):
        if request.param("feed") != "rss2":
            return f'<link rel="https://api.w.org/" href="{self.url}{self.api_root or "/wp-json/"}"><p>Welcome</p>'
        page = int(request.param("paged", "1")) if self.feed_pages else 1
        found = page_of(self.matching(request.param("s"), openers_only=True), page, 10)
        return self._feed(found) if found or page == 1 else Reply("Not found", 404)

    def _feed(self, posts):
        items = "".join(
            f"<item><title>{escape(post.title)}</title><link>{escape(self.address_of(post))}</link>"
            f"<pubDate>{format_datetime(post.published)}</pubDate><description>{escape(post.html)}</description>"
            f"<wfw:commentRss>{self.url}/p/{post.id}/feed</wfw:commentRss></item>"
            for post in posts
        )
        head = f"<title>A site</title><link>{self.url}/</link>"
        xml = f'<rss version="2.0" xmlns:wfw="http://wellformedweb.org/CommentAPI/"><channel>{head}{items}</channel></rss>'
        return Reply(xml, content_type="application/rss+xml")

    def _api(self, request, root, kind):
        if root != self.api_root:
            return Reply("Not found", 404) if self.api_root else json_reply({"code": "rest_disabled"}, 401)
        if kind == "posts":
            after = datetime.fromisoformat(request.param("after")).replace(tzinfo=UTC)
            found = [post for post in self.matching(request.param("search"), True) if post.published > after]
        else:
            found = self.descendants(opener) if (opener := self.post(request.param("post"))) else []
        page, size = int(request.param("page", "1")), min(int(request.param("per_page", "10")), 100)
        pages = -(-len(found) // size)
        if kind == "posts" and page > pages > 0:
            return json_reply({"code": "rest_post_invalid_page_number"}, 400)
        items = [self._item(post) for post in page_of(found, page, size)]
        return json_reply(items, headers={"X-WP-TotalPages": str(pages)})

    def _item(self, post):
        item = {
            "id": post.id,
            "link": self.address_of(post),
            "date_gmt": stamp(post.published)[:19],
            "content": {"rendered": post.html},
            "author": 3,
        }
        if not post.parent:
            return {**item, "title": {"rendered": escape(post.title)}, "_embedded": {"author": [{"name": post.author}]}}
        return {
            **item,
            "parent": post.parent if self.post(post.parent).parent else 0,
            "author_name": post.author,
            "author_url": post.url,
            "type": "pingback" if post.pingback else "comment",
        }
