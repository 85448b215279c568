"""The exports of social networks and of the research tools that collect from them."""

from dataclasses import replace

from socialminer.sources.files.vendors import rules
from socialminer.sources.files.vendors.format import (
    FileFormat,
    derive,
    first,
    fixed,
    joined,
    pattern,
    total,
    unless_same,
    without,
)

_X_PARENT = first(
    "referenced_tweets.replied_to.id",
    "referenced_tweets.retweeted.id",
    derive(rules.referenced_post, "referenced_tweets"),
)
X_API = FileFormat(
    "X (API)",
    ("id", "text", "author_id", "public_metrics.like_count"),
    {
        "vendor_id": pattern("x:{}", "id"),
        "url": pattern("https://x.com/{}/status/{}", first("author.username", fixed("i")), without(r"^\d*\D.*", "id")),
        "text": first("note_tweet.text", "text"),
        "author": first("author.username", "author_id"),
        "published": "created_at",
        "engagement": total(*(f"public_metrics.{kind}_count" for kind in ("like", "retweet", "reply", "quote"))),
        "links": "entities.urls",
        "thread": pattern("x:{}", unless_same("conversation_id", "id")),
        "parent": pattern("x:{}", _X_PARENT),
        "channel": fixed("x"),
        "language": "lang",
        "country": "geo.country",
    },
)
X_API_WITHOUT_METRICS = replace(X_API, signature=("id", "text", "author_id", "conversation_id", "author.username"))
TWARC = FileFormat(
    "X (twarc table)",
    ("id", "text", "referenced_tweets.replied_to.id"),
    {**X_API.fields, "text": derive(rules.real_line_breaks, "text")},
)

REDDIT = FileFormat(
    "Reddit (dump)",
    ("id", "subreddit", "created_utc"),
    {
        "vendor_id": derive(rules.reddit_id, "id", "parent_id"),
        "url": derive(rules.reddit_address, "permalink", "subreddit", "link_id", "id"),
        "title": "title",
        "text": first("selftext", "body", "text"),
        "author": "author",
        "published": "created_utc",
        "engagement": total("score", "num_comments"),
        "links": derive(rules.reddit_cited, "url", "permalink"),
        "thread": pattern("reddit:{}", "link_id"),
        "parent": pattern("reddit:{}", "parent_id"),
        "channel": fixed("reddit"),
    },
    zone="UTC",
)

FOURCAT = FileFormat(
    "4CAT",
    ("id", "thread_id", "author", "body", "timestamp"),
    {
        "id": "id",
        "url": first("link", "url"),
        "title": "subject",
        "text": "body",
        "author": "author",
        "published": first("unix_timestamp", "timestamp"),
        "engagement": first(
            total("like_count", "retweet_count", "reply_count", "quote_count"),
            total("likes", "num_likes", "comments", "num_comments", "shares", "score"),
        ),
        "links": "urls",
        "thread": unless_same("thread_id", "id"),
        "language": "language_guess",
    },
)

CROWDTANGLE = FileFormat(
    "CrowdTangle",
    ("Post Created", "Total Interactions", "URL"),
    {
        "url": "URL",
        "text": first("Message", joined("Link Text", "Description", "Image Text")),
        "site": first("Page Name", "Group Name", "Account"),
        "author": first("User Name", "Page Name", "Account"),
        "published": "Post Created",
        "engagement": "Total Interactions",
        "links": unless_same(first("Final Link", "Link"), "URL"),
        "channel": derive(lambda account, _: "instagram" if account else "facebook", "Account", "URL"),
        "country": "Page Admin Top Country",
    },
)

CONTENT_LIBRARY = FileFormat(
    "Meta Content Library",
    ("id", "creation_time", "post_owner.id"),
    {
        "vendor_id": pattern("meta:{}", "id"),
        "url": "mcl_url",
        "text": "text",
        "site": first("surface.name", "post_owner.name"),
        "author": first("post_owner.name", "post_owner.username"),
        "published": "creation_time",
        "engagement": total(
            first("statistics.reaction_count", "statistics.like_count"),
            "statistics.comment_count",
            "statistics.share_count",
        ),
        "parent": pattern("meta:{}", first("parent_id", "shared_post_id")),
        "channel": derive(lambda surface, _: "facebook" if surface else "", "surface.type", "id"),
        "language": "lang",
    },
    zone="UTC",
)

COMMUNALYTIC = FileFormat(
    "Communalytic",
    ("id", "comment_on", "permalink"),
    {
        "id": "id",
        "url": derive(rules.reddit_address, "permalink"),
        "title": "title",
        "text": "text",
        "author": first("author", "username"),
        "published": "date",
        "engagement": "score",
        "links": derive(rules.reddit_cited, "url", "permalink"),
        "parent": without("^t[13]_", "comment_on"),
    },
)

NETLYTIC = FileFormat(
    "Netlytic",
    ("tweetid", "link", "description", "pubdate"),
    {
        "id": "tweetid",
        "url": "link",
        "text": "description",
        "author": "author",
        "published": "pubdate",
        "engagement": total("favorite_count", "retweet_count"),
        "parent": first("in_reply_to_status_id", "retweeted_status_id"),
        "channel": fixed("x"),
        "language": "lang",
    },
)

NETWORK_FORMATS = (
    TWARC,
    X_API,
    X_API_WITHOUT_METRICS,
    FOURCAT,
    REDDIT,
    CROWDTANGLE,
    CONTENT_LIBRARY,
    COMMUNALYTIC,
    NETLYTIC,
)
