"""The exports of media monitors and news archives."""

from functools import partial

from socialminer.mining.text.titles import tidy_title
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
from socialminer.sources.records import DateOrigin

BRANDWATCH = FileFormat(
    "Brandwatch",
    ("Query Id", "Query Name", "Page Type"),
    {
        "vendor_id": pattern("brandwatch:{}", "Resource Id"),
        "url": first("Url", "Original Url"),
        "title": "Title",
        "text": first("Full Text", "Snippet"),
        "site": first("Publication Name", "Blog Name", "Domain"),
        "author": "Author",
        "published": "Date",
        "engagement": first(
            total(
                *("X Likes", "X Reposts", "X Replies", "Twitter Likes", "Twitter Retweets", "Twitter Reply Count"),
                *("Facebook Likes", "Facebook Comments", "Facebook Shares", "Instagram Likes", "Instagram Comments"),
                *("Linkedin Likes", "Linkedin Comments", "Linkedin Shares", "Youtube Likes", "Youtube Comments"),
                *("Bluesky Likes", "Bluesky Reposts", "Bluesky Replies", "Bluesky Quotes"),
                *("Threads Likes", "Threads Reposts", "Threads Replies", "Threads Quotes"),
                *("Tiktok Likes", "Tiktok Comments", "Tiktok Shares"),
            ),
            total("Likes", "Comments", "Shares"),
        ),
        "links": "Expanded URLs",
        "parent": first("X Reply to", "X Repost of", "Twitter Reply to", "Twitter Retweet of"),
        "channel": "Page Type",
        "language": "Language",
        "country": first("Country", "Country Code"),
        "sentiment": "Sentiment",
    },
    zone="UTC",
)

MELTWATER = FileFormat(
    "Meltwater",
    ("Hit Sentence", "URL", "Date"),
    {
        "vendor_id": pattern("meltwater:{}", without('"', "Document ID")),
        "url": "URL",
        "title": derive(rules.unless_withheld, first("Headline", "Title"), "URL"),
        "text": derive(rules.unless_withheld, first(joined("Opening Text", "Hit Sentence"), "Keyphrases"), "URL"),
        "site": first("Source", "Source Name", "Source Domain"),
        "author": without("^@", first("Influencer", "Author Handle", "Author Name")),
        "published": derive(rules.meltwater_moment, "Date", "Time", "Document ID"),
        "engagement": "Engagement",
        "links": "Links",
        "parent": "Parent URL",
        "channel": first("Source Type", without(r"^(?!(?:Twitter|X|Facebook|Instagram|Reddit|Youtube)$).*", "Source")),
        "language": "Language",
        "country": "Country",
        "sentiment": "Sentiment",
    },
)

TALKWALKER = FileFormat(
    "Talkwalker",
    ("url", "indexed", "published", "content_snippet"),
    {
        "url": "url",
        "title": first("title", "title_snippet"),
        "text": first("content", "content_snippet"),
        "site": "extra_source_attributes.name",
        "author": first("extra_author_attributes.short_name", "extra_author_attributes.name"),
        "published": "published",
        "engagement": "engagement",
        "links": "entity_urls",
        "parent": unless_same("parent_url", "url"),
        "channel": "source_type",
        "language": "lang",
        "country": first("extra_article_attributes.world_data.country", "extra_source_attributes.world_data.country"),
        "sentiment": derive(rules.sentiment_of_score, "sentiment"),
    },
    date_order="dmy",
)

MEDIA_CLOUD = FileFormat(
    "Media Cloud",
    ("media_name", "media_url", "publish_date"),
    {
        "vendor_id": pattern("mediacloud:{}", first("stories_id", without("^.{0,31}$", "id"))),
        "url": "url",
        "title": "title",
        "text": "text",
        "site": "media_name",
        "published": "publish_date",
        "channel": fixed("news"),
        "language": "language",
    },
)

GDELT_LIST = FileFormat(
    "GDELT (article list)",
    ("url", "title", "seendate"),
    {
        "url": "url",
        "title": derive(tidy_title, "title"),
        "site": "domain",
        "published": first("seendate", "Date"),
        "channel": fixed("news"),
        "language": "language",
        "country": "sourcecountry",
    },
    zone="UTC",
    date_origin=DateOrigin.SEEN,
)

GDELT_TABLE = FileFormat(
    GDELT_LIST.name, ("URL", "MobileURL", "Date", "Title"), GDELT_LIST.fields, zone="UTC", date_origin=DateOrigin.SEEN
)

GDELT_GKG = FileFormat(
    "GDELT (knowledge graph)",
    (),
    {
        "url": "Column 5",
        "title": derive(partial(rules.gkg_tag, tag="PAGE_TITLE"), "Column 27"),
        "site": "Column 4",
        "published": first(derive(partial(rules.gkg_tag, tag="PAGE_PRECISEPUBTIMESTAMP"), "Column 27"), "Column 2"),
        "links": derive(partial(rules.gkg_tag, tag="PAGE_LINKS"), "Column 27"),
        "channel": fixed("news"),
    },
    zone="UTC",
    date_origin=DateOrigin.SEEN,
    first_cell=r"[0-9]{14}-T?[0-9]+",
    width=27,
)

NEWSAPI = FileFormat(
    "NewsAPI",
    ("source.name", "publishedAt", "title", "url"),
    {
        "url": "url",
        "title": derive(rules.newsapi_title, "title", "source.name"),
        "text": joined("description", without(r"\[\+[0-9]+ chars\]$", "content")),
        "site": "source.name",
        "author": "author",
        "published": "publishedAt",
        "channel": fixed("news"),
        "skip": derive(rules.newsapi_retraction, "title"),
    },
)

NEXIS_LIST = FileFormat(
    "Nexis (results list)",
    ("Hlead", "Published date"),
    {
        "title": first("Title", "Headline"),
        "text": derive(rules.after_headline, "Hlead", first("Headline", "Title")),
        "site": "Publication",
        "author": derive(rules.byline_name, "Byline"),
        "published": "Published date",
        "channel": fixed("news"),
    },
)

NEXIS_CONVERTED = FileFormat(
    "Nexis (converted)",
    ("Source_File", "Newspaper", "Headline", "Article"),
    {
        "title": "Headline",
        "text": "Article",
        "site": "Newspaper",
        "author": derive(rules.byline_name, "Author"),
        "published": "Date",
        "channel": fixed("news"),
    },
)

FACTIVA = FileFormat(
    "Factiva (converted)",
    ("HD", "PD", "SN"),
    {
        "vendor_id": pattern("factiva:{}", without(r"^Document\s+", "AN")),
        "title": "HD",
        "text": joined("LP", "TD"),
        "site": "SN",
        "author": derive(rules.byline_name, "BY"),
        "published": "PD",
        "time": "ET",
        "channel": fixed("news"),
        "language": "LA",
    },
)

TOTALS_ONLY = (
    FileFormat(
        "Media Cloud counts",
        ("date", "count", "total_count", "ratio"),
        {},
        refusal="holds Media Cloud’s daily counts, not articles: download “all URLs” instead",
    ),
    FileFormat(
        "Brandwatch chart data",
        ("Report:", "Chart Data Export"),
        {},
        refusal="holds the totals of a Brandwatch chart, not articles: use a “Bulk Mentions Download” instead",
    ),
    FileFormat(
        "GDELT events",
        (),
        {},
        refusal="holds GDELT events, which have no titles: use an article list or a knowledge graph file instead",
        first_cell=r"[0-9]{9,10}",
        width=61,
    ),
)

MEDIA_FORMATS = (
    BRANDWATCH,
    MELTWATER,
    TALKWALKER,
    MEDIA_CLOUD,
    GDELT_LIST,
    GDELT_TABLE,
    GDELT_GKG,
    NEWSAPI,
    NEXIS_LIST,
    NEXIS_CONVERTED,
    FACTIVA,
    *TOTALS_ONLY,
)
