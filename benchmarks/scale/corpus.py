"""A corpus of any size, invented from real titles: python -m benchmarks.scale.corpus DATA_FOLDER FILE DAYS [PER_DAY]

A day's rows depend only on its date and the daily volume, so a short history is the end of a long one. Four rows in
five are articles, of which most have a body and some cite others. The fifth is a reply.
"""

import csv
import gzip
import random
import sys
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path
from urllib.parse import urlsplit

TITLE_FILES = ("tech_2014.csv.gz", "hackernews.csv", "gdelt_bigtech_2026.csv")
TEXT_FILE = "communities_sites.csv"
COLUMNS = ("id", "title", "text", "url", "author", "published", "engagement", "links", "parent", "channel")
REPLY_EVERY = 5
WITH_BODY, WITH_LINKS, WITH_ENGAGEMENT = 0.6, 0.25, 0.3
LINK_REACH_DAYS = 30


@dataclass(frozen=True)
class Material:
    headlines: list[tuple[str, str, str]]  # Title, host and author. Each file keeps its order, evenly spread.
    posts: list[tuple[str, str]]  # Text and author.

    @staticmethod
    def read(data: Path) -> "Material":
        placed = []
        for name in TITLE_FILES:
            rows = sorted(_rows(data / name), key=lambda row: row["published"])
            for number, row in enumerate(rows):
                host = urlsplit(row["url"]).hostname or "example.org"
                placed.append((number / len(rows), (row["title"], host, row.get("author", ""))))
        posts = [(row["text"], row["author"]) for row in _rows(data / TEXT_FILE) if row["text"]]
        return Material([headline for _, headline in sorted(placed)], posts)

    def headline(self, position: int) -> tuple[str, str, str]:
        """Each time round, a title gains another word, so that it is no copy of its earlier self."""
        lap, index = divmod(position, len(self.headlines))
        title, host, author = self.headlines[index]
        other = self.headlines[zlib.crc32(f"{lap}{title}".encode()) % len(self.headlines)][0]
        return f"{title} {max(other.split(), key=len)}", host, author


def write(path: Path, material: Material, last_day: date, days: int, per_day: int) -> Path:
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, COLUMNS)
        writer.writeheader()
        for age in reversed(range(days)):
            writer.writerows(_day(material, last_day - timedelta(age), per_day))
    return path


def _day(material: Material, day: date, per_day: int) -> Iterator[dict[str, object]]:
    chance, first = random.Random(f"{day}{per_day}"), day.toordinal() * per_day
    for number, second in enumerate(sorted(chance.randrange(86_400) for _ in range(per_day))):
        position = first + number
        text, poster = chance.choice(material.posts)
        row: dict[str, object] = {
            "id": position,
            "published": f"{day}T{second // 3600:02}:{second // 60 % 60:02}:{second % 60:02}Z",
        }
        if _is_reply(position) and number:
            yield row | {
                "text": text,
                "author": poster,
                "parent": chance.randrange(first, position),
                "channel": "forum",
            }
            continue
        title, _, author = material.headline(position)
        row |= {"title": title, "url": _url(material, position), "author": author}
        row["channel"] = chance.choice(("news", "news", "blog"))
        if chance.random() < WITH_BODY:
            row["text"] = f"{material.headline(position - chance.randrange(1, 50))[0]}. {text}"
        if chance.random() < WITH_LINKS:
            cited = (_cited(chance, position, per_day) for _ in range(chance.randint(1, 4)))
            row["links"] = " ".join(_url(material, target) for target in cited)
        if chance.random() < WITH_ENGAGEMENT:
            row["engagement"] = int(chance.paretovariate(1))
        yield row


def _cited(chance: random.Random, position: int, per_day: int) -> int:
    """Mostly something recent, and round numbers more often, so that a few articles gather many links."""
    target = position - 1 - int(chance.random() ** 4 * LINK_REACH_DAYS * per_day)
    return target - target % chance.choice((1, 1, 10, 100))


def _is_reply(position: int) -> bool:
    return position % REPLY_EVERY == REPLY_EVERY - 1


def _url(material: Material, position: int) -> str:
    """A reply has no address, so a link to its position leads out of the corpus."""
    return f"https://{material.headlines[position % len(material.headlines)][1]}/posts/{position}"


def _rows(path: Path) -> Iterator[dict[str, str]]:
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", newline="", encoding="utf-8") as file:
        yield from csv.DictReader(file)


if __name__ == "__main__":
    data, file, days, per_day = (*sys.argv[1:], "1000")[:4]
    write(Path(file), Material.read(Path(data)), date.today() - timedelta(2), int(days), int(per_day))  # noqa: DTZ011
