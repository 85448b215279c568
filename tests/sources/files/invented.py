"""Invented tables under the kinds of header that review sites, surveys, scrapers and help desks write."""

import csv
import io
import random
from datetime import datetime, timedelta
from pathlib import Path

WORDS = """
kettle lid boils leaks handle loud quiet slow refund courier parcel spout filter scale cord switch light steam
price cheap sturdy dented arrived broke works again never always week morning tea coffee support promised late
""".split()  # noqa: SIM905
OPTIONS = ["A few times a week", "About once a month", "Less than once a year"]


def sample(name: str) -> bytes:
    return (Path(__file__).parent / "samples" / name).read_bytes()


def written(row: int) -> datetime:
    return datetime(2026, 1, 13, 9, 15) + timedelta(days=row * 3, minutes=row * 7)


def sentence(chance: random.Random, words: int) -> str:
    rare = "".join(chance.choices("bcdfghklmn", k=6))
    return " ".join([*chance.choices(WORDS, k=words), rare]).capitalize()


VALUES = {
    "id": lambda row, chance: f"r{chance.getrandbits(40):x}{row}",
    "number": lambda row, chance: 700_000 + row,
    "longid": lambda row, chance: 7600000000000000000 + row,
    "sharedid": lambda row, chance: f"B00{row // 12}X",
    "text": lambda row, chance: sentence(chance, chance.randint(6, 25)),
    "short": lambda row, chance: chance.choice(
        ["Good", "ok", "Too expensive", sentence(chance, 5), sentence(chance, 8)]
    ),
    "sometext": lambda row, chance: sentence(chance, 12) if row % 3 else "",
    "reply": lambda row, chance: "" if row % 4 else f"We are sorry to hear that. {sentence(chance, 30)}",
    "title": lambda row, chance: sentence(chance, 3),
    "product": lambda row, chance: f"Voltra electric kettle with a steel lid, model {row // 12}",
    "word": lambda row, chance: chance.choice(["Open", "Closed", "Pending"]),
    "option": lambda row, chance: chance.choice(OPTIONS),
    "name": lambda row, chance: (
        f"{chance.choice(['Ann', 'Bob', 'Cy'])} {chance.choice(WORDS).title()}{'s' * (row % 3)}"
    ),
    "handle": lambda row, chance: f"teafan_{row}",
    "email": lambda row, chance: f"person{row}@mail.example",
    "url": lambda row, chance: f"https://site.example/item/{900 + row}",
    "sharedurl": lambda row, chance: f"https://site.example/place/{row // 12}",
    "picture": lambda row, chance: f"https://img.example/a/{row}.jpg",
    "cdn": lambda row, chance: f"https://cdn.example/a-/{chance.getrandbits(60):x}",
    "stars": lambda row, chance: row % 5 + 1,
    "starwords": lambda row, chance: f"{row % 5 + 1}.0 out of 5 stars",
    "ten": lambda row, chance: row % 10 + 1,
    "average": lambda row, chance: "4.3",
    "count": lambda row, chance: row * row,
    "flag": lambda row, chance: chance.choice(["True", "False"]),
    "nested": lambda row, chance: f"{{'id': {row}, 'name': 'Ann'}}",
    "empty": lambda row, chance: "",
    "country": lambda row, chance: "GB",
    "language": lambda row, chance: "en",
    "time": lambda row, chance: written(row),
    "iso": lambda row, chance: f"{written(row).isoformat()}.000Z",
    "epoch": lambda row, chance: int((written(row) - datetime(1970, 1, 1)).total_seconds()),
    "day": lambda row, chance: written(row).date(),
    "dmy": lambda row, chance: f"{written(row):%d/%m/%Y %H:%M}",
    "longday": lambda row, chance: f"Reviewed in Examplia on {written(row):%B %d, %Y}",
    "clock": lambda row, chance: f"{written(row):%H:%M}",
    "soon": lambda row, chance: written(row) + timedelta(minutes=9),
    "later": lambda row, chance: written(row) + timedelta(days=9),
    "somelater": lambda row, chance: "" if row % 4 else written(row) + timedelta(days=9),
    "earlier": lambda row, chance: written(row) - timedelta(days=40),
    "loaded": lambda row, chance: datetime(2026, 12, 1, 8) + timedelta(seconds=row),
    "ago": lambda row, chance: f"{row // 4 + 2} weeks ago",
    "month": lambda row, chance: f"{written(row):%B %Y}",
}


def columns_of(description: str) -> list[tuple[str, str, str]]:
    """Columns are written "header=kind of value>field that it should fill", with bars between them."""
    parts = (column.strip().rpartition("=") for column in description.split("|"))
    return [(header, *rest.partition(">")[::2]) for header, _, rest in parts]


def table(columns: list[tuple[str, str, str]], rows: int = 24, further: tuple[list[str], ...] = ()) -> str:
    chance, file = random.Random(1), io.StringIO()
    body = ([VALUES[kind](row, chance) for _, kind, _ in columns] for row in range(rows))
    csv.writer(file).writerows([[header for header, _, _ in columns], *further, *body])
    return file.getvalue()
