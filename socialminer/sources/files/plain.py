"""Files of no known vendor: the plain columns and the names that people commonly give them, best name first."""

from socialminer.sources.files.columns import Source, first, total
from socialminer.sources.files.format import Format


def _any(names: str) -> Source:
    return first(*names.split())


PLAIN_FIELDS: dict[str, Source] = {
    "id": _any("id post_id article_id message_id mention_id"),
    "title": _any(
        "title headline article_title post_title heading subject titel überschrift schlagzeile titre título titulo "
        "titular titolo 标题"
    ),
    "text": _any(
        "text full_text content body article_text post_text message tweet comment review review_text summary "
        "description snippet excerpt abstract inhalt texte contenu texto contenido testo 内容 正文"
    ),
    "url": _any("url link article_url post_url permalink article_link href uri web_url lien enlace 链接"),
    "published": _any(
        "published published_at published_date publish_date publication_date date_published pub_date published_on "
        "date datetime date_utc published_utc timestamp created_at created created_utc posted posted_at post_date day "
        "datum fecha data 日期 发布时间"
    ),
    "time": _any("time hour uhrzeit zeit heure hora ora"),
    "site": _any("site outlet publication publisher source source_name blog website domain quelle medium 来源"),
    "author": _any("author author_name byline username user screen_name creator autor auteur autore 作者"),
    "engagement": first("engagement", "engagements", "interactions", "points", total("likes", "shares", "retweets")),
    "links": _any("links outlinks outgoing_links"),
    "thread": _any("thread thread_id conversation_id"),
    "parent": _any("parent parent_id parent_url reply_to in_reply_to"),
    "channel": _any("channel platform network media_type"),
    "language": _any("language lang sprache langue idioma"),
    "country": _any("country country_code land pays país"),
    "sentiment": _any("sentiment tone tonality"),
}

PLAIN = Format("Plain columns", (), PLAIN_FIELDS)
LINK_LIST = Format("List of links", ("source", "target"), {"source": "source", "target": "target"})
