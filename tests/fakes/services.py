"""Stand-ins for the search services, with their paging, ceilings and ways to fail. Fill them with any posts."""

import json
import re
from dataclasses import dataclass
from datetime import UTC, datetime
from html import escape

from tests.fakes.server import Reply, Server, json_reply


@dataclass(frozen=True)
class Post:
    id: int
    published: datetime
    text: str = ""
    title: str = ""
    url: str = ""  # Where it stands, for services that list other sites' pages. Made up if empty.
    author: str = "ann"
    links: tuple[str, ...] = ()
    likes: int = 0
    parent: int | None = None  # The id of the post that it answers.
    indexed: datetime | None = None  # When the service saw it, if that was later.
    private: bool = False  # The author opted out of indexing, where the service knows such a thing.
    pingback: bool = False

    @property
    def seen(self):
        return self.indexed or self.published

    @property
    def html(self):
        return f"<p>{escape(self.text)}</p>" + "".join(f'<a href="{escape(link)}">link</a>' for link in self.links)


def stamp(moment):
    return f"{moment.astimezone(UTC):%Y-%m-%dT%H:%M:%S}.000Z"


def page_of(items, number, size):
    """Pages count from 1."""
    return items[(number - 1) * size : number * size]


class FakeService(Server):
    """`SERVICES[fake.key](client, fake.settings)` talks to it. `posts` may be changed at any time."""

    key = ""
    throttled = Reply(status=429)

    def __init__(self, posts=(), address="127.0.0.1"):
        super().__init__(address)
        self.posts = list(posts)
        self.routes()

    @property
    def settings(self):
        return {"url": self.url}

    def throttle(self, after=0):
        """Turn one request away, in the service's own manner, after serving so many."""
        self.script(*[None] * after, self.throttled)

    def matching(self, query, openers_only=False):
        """The posts with all the words and quoted phrases, newest first. There is no OR and no NOT."""
        terms = [phrase or word for phrase, word in re.findall(r'"([^"]*)"|(\S+)', query)]
        patterns = [re.compile(rf"(?<!\w){re.escape(term)}(?!\w)", re.IGNORECASE) for term in terms]
        posts = [post for post in self.posts if not (openers_only and post.parent)]
        found = [post for post in posts if all(each.search(f"{post.title} {post.text}") for each in patterns)]
        return sorted(found, key=lambda post: (post.seen, post.id), reverse=True)

    def post(self, number):
        return next((post for post in self.posts if post.id == int(number)), None)

    def children(self, post):
        return [each for each in self.posts if each.parent == post.id]

    def descendants(self, post):
        return [each for child in self.children(post) for each in (child, *self.descendants(child))]

    def ancestors(self, post):
        parent = post.parent and self.post(post.parent)
        return [*self.ancestors(parent), parent] if parent else []

    def opener(self, post):
        return [*self.ancestors(post), post][0]

    def address_of(self, post):
        opener = self.opener(post)
        return post.url or (
            f"{self.address_of(opener)}#comment-{post.id}" if post.parent else f"{self.url}/p/{post.id}"
        )


class FakeWordPressCom(FakeService):
    key = "wordpress-com"

    def routes(self):
        self.add("/rest/v1.2/read/search", self._search)
        self.match(r"/rest/v1\.1/sites/\d+/posts/(\d+)/replies", self._replies)

    def _search(self, request):
        number, by_date = int(request.param("number", "10")), request.param("sort") == "date"
        handle = re.fullmatch(r"offset=(\d+)&algorithm=fake", request.param("page_handle", "offset=0&algorithm=fake"))
        if not request.param("q") or number > 20 or not handle:
            return json_reply({"error": "invalid_input", "message": "Invalid input."}, 400)
        found = self.matching(request.param("q"), openers_only=True)
        offset = int(handle[1]) if by_date else 0
        end = offset + (number if offset != number else number // 2)  # The second page is short, yet not the last.
        more = {"next_page": f"offset={end}&algorithm=fake"} if end < len(found) else {}
        return json_reply({"posts": [self._post(post) for post in found[offset:end]], **more})

    def _post(self, post):
        url = self.address_of(post)
        return {
            "ID": post.id,
            "site_ID": 7,
            "is_external": False,
            "URL": url,
            "title": escape(post.title),
            "content": post.html,
            "author": {"name": post.author, "email": False},
            "date": post.published.isoformat(),
            "date_added": f"{post.seen.astimezone(UTC):%Y-%m-%d %H:%M:%S}",
            "like_count": post.likes,
            "discussion": {"comment_count": len(self.descendants(post))},
            "site_URL": "/".join(url.split("/")[:3]),
            "tags": [],
        }

    def _replies(self, request, number):
        if not (post := self.post(number)):
            return json_reply({"error": "unknown_post", "message": "Unknown post"}, 404)
        found = self.descendants(post)
        comments = [
            {
                "ID": each.id,
                "URL": f"{self.address_of(post)}#comment-{each.id}",
                "content": each.html,
                "author": {"name": each.author, "URL": each.url},
                "date": each.published.isoformat(),
                "like_count": each.likes,
                "parent": each.parent != post.id and {"ID": each.parent},
                "type": "pingback" if each.pingback else "comment",
            }
            for each in page_of(found, int(request.param("page", "1")), min(int(request.param("number", "20")), 100))
        ]
        return json_reply({"found": len(found), "comments": comments})


class FakeHackerNews(FakeService):
    key = "hacker-news"

    def routes(self):
        self.add("/api/v1/search_by_date", self._search)
        self.match(r"/api/v1/items/(\d+)", self._item)

    def _search(self, request):
        found = self.matching(request.param("query"))
        for condition in filter(None, request.param("numericFilters").split(",")):
            if not (parts := re.fullmatch(r"created_at_i([<>])(=?)(\d+)", condition)):
                return json_reply({"message": "invalid numeric attribute"}, 400)
            sign, least = (1 if parts[1] == ">" else -1), (0 if parts[2] else 1)
            found = [post for post in found if sign * (int(post.published.timestamp()) - int(parts[3])) >= least]
        page, size = int(request.param("page", "0")), int(request.param("hitsPerPage", "20"))
        if page * size >= 1000:
            return json_reply({"hits": [], "nbHits": 0, "nbPages": 0, "message": "you can only fetch the 1000 hits"})
        hits = [self._hit(post) for post in page_of(found[:1000], page + 1, size)]
        return json_reply({"hits": hits, "nbHits": len(found), "nbPages": -(-len(found[:1000]) // size), "page": page})

    def _common(self, post):
        story = {"title": post.title, "points": post.likes, **({"url": post.url} if post.url else {})}
        return {
            "author": post.author,
            "created_at_i": int(post.published.timestamp()),
            "story_id": self.opener(post).id,
            **({"parent_id": post.parent} if post.parent else story),
        }

    def _hit(self, post):
        story = {"story_text": post.html, "num_comments": len(self.descendants(post))}
        return {
            "objectID": str(post.id),
            **self._common(post),
            **({"comment_text": post.html} if post.parent else story),
        }

    def _item(self, request, number):
        post = self.post(number)
        return json_reply(self._node(post)) if post else json_reply({"error": "Not Found"}, 404)

    def _node(self, post):
        """A post without an author stands for a deleted one."""
        content = {**self._common(post), "text": post.html} if post.author else {}
        return {"id": post.id, **content, "children": [self._node(child) for child in self.children(post)]}


class FakeGdelt(FakeService):
    key = "gdelt"
    throttled = Reply("Please limit requests to one every 5 seconds.\n")

    def routes(self):
        self.add("/api/v2/doc/doc", self._search)

    def _search(self, request):
        query = request.param("query").partition(" sourcelang:")[0]
        group = re.fullmatch(r"\(([^()]+ OR [^()]+)\)", query)
        alternatives = group[1].split(" OR ") if group else [query]
        if len(request.param("query")) > 250:
            return "Your query was too short or too long.\n"
        if not group and (" OR " in query or "(" in query):
            return "Parentheses may only be used around OR'd statements.\n"
        for term in re.findall(r'"[^"]*"|\S+', " ".join(alternatives)):
            if len(term.strip('"')) < 3 or re.fullmatch(r'"\w+"|\w+-\S+', term):
                return "One or more of your keywords were too short, too long or too common.\n"
        start, end = (
            datetime.strptime(request.param(f"{e}datetime") + "Z", "%Y%m%d%H%M%S%z") for e in ("start", "end")
        )
        if (end - start).total_seconds() < 3600:
            return "Timespan is too short.\n"
        found = {post for each in alternatives for post in self.matching(each, openers_only=True)}
        # Not newest first: the client may not rely on the order.
        within = sorted((post for post in found if start <= post.seen <= end), key=lambda post: post.id * 7919 % 1009)
        articles = [self._article(post) for post in within[: min(int(request.param("maxrecords", "75")), 250)]]
        return Reply(json.dumps({"articles": articles} if articles else {}), content_type="application/json")

    def _article(self, post):
        url = self.address_of(post)
        return {
            "url": url,
            "title": " ".join(re.sub(r"([.,?!:%$()])", r" \1 ", post.title).split()) + " ",
            "seendate": f"{post.seen.astimezone(UTC):%Y%m%dT%H%M%SZ}",
            "domain": url.split("/")[2],
            "language": "English",
            "sourcecountry": "United States",
        }
