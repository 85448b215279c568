"""The few things about vendors' files that take more than a column's name."""

import json
import re
from datetime import UTC, datetime

from socialminer.sources.dates import DateOrder, parse_date
from socialminer.sources.files.cells import count
from socialminer.sources.urls import is_home_page

_QUARTER_HOUR = 900
_WIDEST_OFFSET = 14 * 3600


def meltwater_moment(day: str, time: str, document_id: str) -> str:
    """Times are local, in a zone that the file does not name. The id starts with the same moment as a Unix time."""
    written = day if ":" in day else f"{day} {time}".strip()
    if stamp := re.match(r'"?([0-9]{10})[0-9]{3}_', document_id):
        moment = datetime.fromtimestamp(int(stamp[1]), UTC)
        for order in (DateOrder.DAY_FIRST, DateOrder.MONTH_FIRST):
            local = parse_date(written, order=order)
            if isinstance(local, datetime):
                offset = (local.replace(second=0) - moment.replace(second=0)).total_seconds()
                if abs(offset) <= _WIDEST_OFFSET and offset % _QUARTER_HOUR == 0:
                    return moment.isoformat()
    return written


def unless_withheld(value: str, url: str) -> str:
    """Meltwater gives a withheld post the network's bare address, and a stock notice for its text."""
    return "" if is_home_page(url) else value


def sentiment_of_score(score: str) -> str:
    number = count(score)
    return score if number is None else "neutral" if number == 0 else "positive" if number > 0 else "negative"


def newsapi_title(title: str, outlet: str) -> str:
    return title.removesuffix(f" - {outlet}")


def newsapi_retraction(title: str) -> str:
    return "The publisher retracted the article." if title == "[Removed]" else ""


def after_headline(lead: str, headline: str) -> str:
    return lead.removeprefix(headline)


def byline_name(byline: str) -> str:
    """ "By Ann Lee. Ann Lee is a columnist..." names Ann Lee."""
    name = re.split(r"\n|;|(?<=[a-z]{3})\.\s", re.sub(r"(?i)^by:?\s+", "", byline), maxsplit=1)[0]
    return name if len(name) <= 100 else name.partition(",")[0][:100]


def referenced_post(references: str) -> str:
    """The id of the post that an X API post answers or repeats. A quoted post is cited, not answered."""
    try:
        return next((str(post["id"]) for post in json.loads(references) if post["type"] != "quoted"), "")
    except (ValueError, TypeError, KeyError):
        return ""


def real_line_breaks(text: str) -> str:
    return text.replace("\\n", "\n")


def reddit_id(post_id: str, parent_id: str) -> str:
    """Comments and submissions are numbered apart, and only a comment has a parent."""
    return post_id and f"reddit:{'t1' if parent_id else 't3'}_{post_id}"


def reddit_address(permalink: str, subreddit: str = "", thread: str = "", post_id: str = "") -> str:
    if not permalink and subreddit and post_id:
        permalink = f"/r/{subreddit}/comments/" + (f"{thread.removeprefix('t3_')}/_/" if thread else "") + f"{post_id}/"
    return f"https://www.reddit.com{permalink}" if permalink.startswith("/") else permalink


def reddit_cited(url: str, permalink: str) -> str:
    """A link post's `url` is the page it cites; a text post's is its own address."""
    return "" if permalink and url.endswith(permalink) else url


def gkg_tag(extras: str, tag: str) -> str:
    return extras.partition(f"<{tag}>")[2].partition(f"</{tag}>")[0]
