"""The commands that are timed on an analysed store."""

import random
from datetime import date, timedelta
from pathlib import Path

from socialminer.reports.formats.registry import FORMATS

BACKUP = "backup.zip"
MONTH_DAYS = 30
WORDS = ("apple", "google", "microsoft", "facebook", "samsung", "amazon", "android", "data", "security", "games")


def commands(domain: str, first_day: date, last_day: date, scratch: Path, seed: int) -> dict[str, list[str]]:
    """By label, the arguments of `python -m socialminer`, in running order.

    The studies come first, so that no report's time includes the wait for its themes and experts.
    """
    chance = random.Random(seed)
    start = first_day + timedelta(chance.randint(0, max((last_day - first_day).days + 1 - MONTH_DAYS, 0)))
    month = ["--from", str(start), "--to", str(start + timedelta(MONTH_DAYS - 1))]
    selections = {"whole period": [], "a month and a query": [*month, "--query", " OR ".join(chance.sample(WORDS, 2))]}

    def writing(command: str, extension: str) -> dict[str, list[str]]:
        output = ["--domain", domain, "-o", str(scratch / f"{command}.{extension}")]
        return {f"{command}, {extension}, {name}": [command, *output, *choice] for name, choice in selections.items()}

    table = writing("conversations", "json")
    for name in FORMATS:
        table |= writing("report", name)
    return table | {"backup": ["backup", str(scratch / BACKUP)], "check": ["check"]}
