"""The invented example: making its articles from larkwheel.toml, and storing them as any others."""

import re
import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import UTC, date, datetime, time, timedelta
from functools import cache
from importlib.resources import files
from random import Random
from typing import Any

from django.db import transaction
from django.utils.text import capfirst, slugify

from socialminer.accounts.models import Team
from socialminer.corpus.annotations.searches import save_search
from socialminer.corpus.brands import save_rival
from socialminer.corpus.db import refresh_statistics
from socialminer.corpus.domains import create_domain
from socialminer.corpus.ingest.pipeline import finish_batch, ingest
from socialminer.corpus.models import Batch, Domain, Source
from socialminer.corpus.select.selection import Selection
from socialminer.sources.records import Citation, Record

Plot = dict[str, Any]  # One of the file's stories.

_CHOICE = re.compile(r"\{([^{}]*)\}")
_AFTER_PEAK = {-1: 3, 0: 42, 1: 27, 2: 13, 3: 7, 4: 4, 5: 2, 7: 2}  # An event's share of posts, by day.
_SHORT_POSTS = 0.2  # The share of untitled posts on a network.
_REGULARS = 0.7  # The share of a story that its own people write.
_WEEKEND = 0.55  # A weekend day's volume beside a weekday's.


def install_example(team: Team) -> Domain:
    """The team's example domain, made now if it has none. Its last day is yesterday."""
    brand = script()["brand"]
    with transaction.atomic():
        # The lock makes the second half of a double click wait, and then find what the first has made.
        if existing := Team.objects.select_for_update().get(pk=team.pk).domains.filter(is_example=True).first():
            return existing
        domain = create_domain(team, f"{brand} (example)", query=brand, is_example=True, **script()["settings"])
        articles = invent_articles(domain.today() - timedelta(1))
        for name, rows in (("Invented articles", articles), ("Invented blogroll", invent_blogroll())):
            source = Source.objects.create(domain=domain, kind=Source.FILE, key=name, name=name)
            batch = Batch.objects.create(source=source)
            ingest(batch, rows)
            finish_batch(batch)
        refresh_statistics()
        for rival in script()["rivals"]:
            save_rival(domain, rival, rival)
        launch = script()["launch"]
        domain.milestones.create(day=domain.today() - timedelta(script()["days"] - launch["day"]), name=launch["name"])
        for name, query in script()["categories"].items():
            save_search(Selection(domain, query=query), name, tagging=True)
    return domain


@cache
def script() -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath("larkwheel.toml").read_text("utf-8"))


def invent_articles(last_day: date) -> list[Record]:
    writer = _Writer(last_day)
    records = [record for plot in script()["stories"] for record in writer.story(plot)]
    records += [writer.loose_post(headline) for headline in script()["loose"]["headlines"]]
    return [record for record in records if _moment(record).date() <= last_day]


def invent_blogroll() -> list[Citation]:
    random = Random(0)
    outlets = [*script()["blogs"], *script()["news"][:6]]
    pairs = {(blog, _favour_first(random, outlets)) for blog in script()["blogs"] for _ in range(6)}
    return [Citation(_home(source), _home(target)) for source, target in sorted(pairs) if source != target]


class _Writer:
    def __init__(self, last_day: date) -> None:
        self.random = Random(0)
        self.days = [last_day - timedelta(back) for back in reversed(range(script()["days"]))]
        self.used: set[str] = set()

    def story(self, plot: Plot) -> Iterator[Record]:
        earlier: list[Record] = []
        for moment in sorted(self._moment(plot.get("peak")) for _ in range(plot["posts"])):
            title = self._fresh(plot["headlines"])
            if not title or self.random.random() < _SHORT_POSTS:
                yield self._short_post(plot, moment)
                continue
            is_news = self.random.random() < (0.7 if "peak" in plot else 0.25)
            facts = [self.random.choice(plot["facts"][:2]), *self.random.sample(plot["facts"], 2)]
            verdict = "" if is_news else _sentence(self._opinion(plot, plot["liked"] > 0.5))
            text = " ".join([*dict.fromkeys(facts), verdict]).strip()
            cited = {_favour_first(self.random, earlier).url for _ in range(self.random.randint(0, 2)) if earlier}
            post = replace(self._post(title, text, moment, is_news, plot), links=tuple(sorted(cited)))
            earlier.append(post)
            yield post
            if is_news and "peak" in plot and self.random.random() < 0.09:
                yield from self._copies(post)
            if not is_news and self.random.random() < 0.18:
                yield from self._thread(post, plot)

    def loose_post(self, headline: str) -> Record:
        """As a search service returns it: a match on text that is not handed over."""
        return replace(self._post(headline, "", self._moment(None), is_news=False), matched_by_source=True)

    def _post(self, title: str, text: str, moment: datetime, is_news: bool, plot: Plot | None = None) -> Record:
        channel = "news" if is_news else "forum" if self.random.random() < 0.2 else "blog"
        if channel == "forum":
            site, author = script()["forum"], self._rider(plot)
        else:
            outlets = script()["news" if is_news else "blogs"]
            place = outlets.index(_favour_first(self.random, outlets, bias=1.4))
            if plot and self.random.random() < _REGULARS:  # Each story is the beat of two writers.
                place = (2 * script()["stories"].index(plot) + self.random.randrange(2)) % len(script()["people"])
            site, author = outlets[place], script()["people"][place % len(script()["people"])]
        return Record(
            title=title,
            text=text,
            url=_home(site) + slugify(title),
            site=site,
            author=author,
            published=moment,
            channel=channel,
            language="en",
            engagement=int(self.random.lognormvariate(2.5, 1.2)),
        )

    def _copies(self, post: Record) -> Iterator[Record]:
        others = [site for site in script()["news"][4:] if site != post.site]
        for site in self.random.sample(others, self.random.randint(2, 5)):
            url = _home(site) + slugify(post.title)
            yield replace(post, site=site, url=url, published=self._soon_after(post), links=(), engagement=None)

    def _thread(self, post: Record, plot: Plot) -> Iterator[Record]:
        """A story's own voices do most of the talking, and get most of the answers."""
        said = [post]
        for number in range(1, self.random.randint(4, 10)):
            parent = self.random.choice([post, *(one for one in said if one.author in plot["voices"]), said[-1]])
            speakers = plot["voices"] if self.random.random() < _REGULARS else script()["riders"]
            is_opinion = self.random.random() < 0.35
            said.append(
                Record(
                    text=self._remark(plot) if is_opinion else self._spell(self.random.choice(plot["comments"])),
                    url=f"{post.url}/comments/{number}",
                    site=post.site,
                    author=self.random.choice([name for name in speakers if name != parent.author]),
                    published=self._soon_after(said[-1]),
                    channel=post.channel,
                    language="en",
                    thread=post.url,
                    parent=parent.url,
                )
            )
        yield from said[1:]

    def _short_post(self, plot: Plot, moment: datetime) -> Record:
        rider = self._rider(plot)
        account = f"https://social.example/@{rider}"
        return Record(
            text=self._remark(plot),
            url=f"{account}/{int(moment.timestamp())}",
            site=f"@{rider}",
            outlet_url=account,
            author=rider,
            published=moment,
            channel=script()["network"],
            language="en",
            engagement=int(self.random.lognormvariate(1.5, 1.2)),
        )

    def _rider(self, plot: Plot | None) -> str:
        return self.random.choice(plot["voices"] if plot and self.random.random() < _REGULARS else script()["riders"])

    def _remark(self, plot: Plot) -> str:
        opinion = self._opinion(plot, self.random.random() < plot["liked"])
        return _sentence(self.random.choice(script()["openers"]) + opinion) + self.random.choice(script()["closers"])

    def _opinion(self, plot: Plot, is_praise: bool) -> str:
        return self._spell(self.random.choice(plot["praise" if is_praise else "complaint"]))

    def _moment(self, peak: int | None) -> datetime:
        if peak is None:
            day = self.random.choices(self.days, [_WEEKEND if day.weekday() >= 5 else 1 for day in self.days])[0]
        else:
            day = self.days[peak] + timedelta(self.random.choices(list(_AFTER_PEAK), list(_AFTER_PEAK.values()))[0])
        return datetime.combine(day, time(6), UTC) + timedelta(minutes=self.random.randrange(14 * 60))

    def _soon_after(self, record: Record) -> datetime:
        return _moment(record) + timedelta(minutes=self.random.randint(10, 240))

    def _fresh(self, patterns: Sequence[str]) -> str:
        """A headline that nobody has used, so that only the deliberate copies are copies."""
        for _ in range(50):
            if (title := self._spell(self.random.choice(patterns))) not in self.used:
                self.used.add(title)
                return title
        return ""

    def _spell(self, pattern: str) -> str:
        return _CHOICE.sub(lambda choice: self.random.choice(choice[1].split("|")), pattern)


def _favour_first(random: Random, items: Sequence[Any], bias: float = 3) -> Any:
    return items[int(len(items) * random.random() ** bias)]


def _sentence(words: str) -> str:
    return f"{capfirst(words)}."


def _home(outlet: str) -> str:
    return f"https://{slugify(outlet)}.example/"


def _moment(record: Record) -> datetime:
    assert isinstance(record.published, datetime)
    return record.published
