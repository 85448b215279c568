"""A report depends on the articles alone: not on the database, its order of rows, its ids or its locale."""

import re

import psycopg
import pytest

from tests import servers
from tests.program import Program

pytestmark = pytest.mark.processes

FORMATS = ("json", "html", "csv", "graphml")
STORY_ID = re.compile(r'(?<="story": ")\d+|(?<="story":")\d+|(?<="id": ")\d+|(?<="id":")\d+|(?<=story-)\d+')


def reports(folder, **environment):
    folder.mkdir()
    script = f"from tests.operations.write_reports import write_reports; write_reports({FORMATS})"
    Program(folder, SOCIALMINER_WORKERS="1", **environment).run("shell", "--no-imports", "-c", script)
    return {path.name: renumbered(path.read_text(encoding="utf-8")) for path in folder.glob("*.*")}


def renumbered(report):
    """In pieces, which are quick to compare, with stories numbered in the order in which they appear."""
    numbers = {}
    return re.split("(?<=[>},])", STORY_ID.sub(lambda old: str(numbers.setdefault(old[0], len(numbers))), report))


def test_sqlite_and_postgresql_give_the_same_report(tmp_path):
    with servers.postgresql() as database:
        with psycopg.connect(database.url, autocommit=True) as server:
            server.execute("CREATE DATABASE english TEMPLATE template0 LOCALE_PROVIDER icu ICU_LOCALE 'en-US'")
        theirs = reports(tmp_path / "postgresql", DATABASE_URL=f"{database.url.rpartition('/')[0]}/english")
    ours = reports(tmp_path / "sqlite")
    assert len(ours) == 2 * len(FORMATS)
    differences = {
        name: [pair for pair in zip(ours[name], theirs[name], strict=False) if pair[0] != pair[1]][:3] for name in ours
    }
    assert differences == {name: [] for name in ours}
