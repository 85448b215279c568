import json
import random
import shutil
import sqlite3
from contextlib import closing
from zipfile import ZipFile

import pytest

from tests import servers
from tests.program import Program, printed

pytestmark = pytest.mark.processes

OWNER = "from socialminer.accounts.models import User; User.objects.create(username='ada')"
FILL = """
from socialminer.accounts.owner import create_owner, owner_token
from socialminer.accounts.teams import first_team
from socialminer.jobs.kinds import all_kinds
from socialminer.jobs.worker import work_off
from socialminer.web.example.install import install_example

create_owner(owner_token(), "owner", "a long password")
assert not work_off(install_example(first_team()).pk, [kind for kind in all_kinds().values() if kind.optional])
"""


@pytest.fixture(scope="module")
def filled(tmp_path_factory):
    """A store with the example in it, and its archive."""
    program = Program(tmp_path_factory.mktemp("filled"))
    program.run("shell", "--no-imports", "-c", FILL)
    program.run("backup", "store.zip")
    return program, program.folder / "store.zip"


def members(path):
    with ZipFile(path) as zipped:
        tables = {name: zipped.read(name).splitlines() for name in zipped.namelist() if name.startswith("tables/")}
        # PostgreSQL keeps the keys of a JSON value in an order of its own.
        rows = {name: [json.loads(line) for line in lines] for name, lines in tables.items()}
        return rows, zipped.read("secret.key"), json.loads(zipped.read("manifest.json"))["tables"]


def rewritten(archive, path, name, change):
    with ZipFile(archive) as old, ZipFile(path, "w") as new:
        for member in old.namelist():
            new.writestr(member, change(old.read(member)) if member == name else old.read(member))
    return path


def test_a_store_moves_to_postgresql_and_back_with_nothing_lost(filled, program, tmp_path):
    original, archive = filled
    search = ("report", "--domain", "/larkwheel-example", "--query", "battery", "--format", "json")
    expected = original.json(*search)["articles"]
    with servers.postgresql() as database:
        moved = Program(tmp_path, DATABASE_URL=database.url, SOCIALMINER_DATA_DIR=str(tmp_path / "other"))
        moved.run("restore", archive)
        moved.run("backup", "moved.zip")
        assert moved.json(*search)["articles"] == expected != []

        lying = rewritten(archive, tmp_path / "lying.zip", "tables/corpus.outlet.jsonl", lambda _: b"")
        assert "nothing was changed" in moved.refusal("restore", lying, "--replace")
        assert moved.json(*search)["articles"] == expected
    program.run("restore", "moved.zip")
    program.run("backup", "back.zip")
    assert members(tmp_path / "back.zip") == members(archive)


def test_restore_checks_first_and_overwrites_only_when_asked(filled, tmp_path):
    original, archive = filled
    (tmp_path / "cut.zip").write_bytes(archive.read_bytes()[:-2000])
    newer = rewritten(
        archive, tmp_path / "new.zip", "manifest.json", lambda old: old.replace(b'"format": 1', b'"format": 99')
    )
    lying = rewritten(
        archive, tmp_path / "lying.zip", "tables/corpus.article.jsonl", lambda old: old.partition(b"\n")[2]
    )
    assert "--replace" in original.refusal("restore", archive)
    assert "damaged" in original.refusal("restore", tmp_path / "cut.zip", "--replace")
    assert "newer" in original.refusal("restore", newer, "--replace")
    assert "nothing was changed" in original.refusal("restore", lying, "--replace")
    original.run("backup", tmp_path / "after.zip")
    assert members(tmp_path / "after.zip") == members(archive)


def test_a_running_server_can_be_backed_up_but_not_overwritten(program):
    program.run("shell", "--no-imports", "-c", OWNER)
    with program.running("serve", "--port", 0) as server:
        printed(server, "Social Miner is at")
        program.run("backup", "live.zip")
        assert "stop the server" in program.refusal("restore", "live.zip", "--replace")
    program.run("restore", "live.zip", "--replace")


def test_an_upgrade_copies_the_store_first_and_a_newer_store_is_refused(program):
    program.run("shell", "--no-imports", "-c", OWNER)
    program.run("migrate", "sessions", "zero")
    assert "upgraded" in program.run("backup", "a.zip").stderr
    [copy] = (program.folder / "data").glob("before-upgrade-*.sqlite3")
    with closing(sqlite3.connect(copy)) as before:
        assert "sessions" not in {app for (app,) in before.execute("SELECT app FROM django_migrations")}

    with closing(sqlite3.connect(program.folder / "data" / "socialminer.sqlite3")) as store, store:
        store.execute(
            "INSERT INTO django_migrations (app, name, applied) VALUES ('corpus', '9999_later', '2099-01-01')"
        )
    assert "newer" in program.refusal("backup", "b.zip")
    program.run("restore", "a.zip", "--replace")


def test_a_new_store_has_the_schema_that_the_migrations_give(filled, program):
    def schema(folder):
        with closing(sqlite3.connect(folder / "data" / "socialminer.sqlite3")) as store:
            named = store.execute("SELECT type, name FROM sqlite_master WHERE name NOT LIKE 'sqlite%'").fetchall()
            columns = 'SELECT name, type, "notnull", pk FROM pragma_table_info(?)'
            return {(kind, name): set(store.execute(columns, [name])) for kind, name in named}

    program.run("restore", filled[1])
    assert schema(program.folder) == schema(filled[0].folder)


def test_an_archive_of_an_older_schema_is_migrated(filled, program, tmp_path):
    def without_sessions(manifest):
        stated = json.loads(manifest)
        return json.dumps(stated | {"migrations": [key for key in stated["migrations"] if key[0] != "sessions"]})

    program.run("restore", rewritten(filled[1], tmp_path / "old.zip", "manifest.json", without_sessions))
    with closing(sqlite3.connect(program.folder / "data" / "socialminer.sqlite3")) as store:
        assert store.execute("SELECT count(*) FROM django_session").fetchone() == (0,)


def test_a_backup_creates_no_store_and_never_replaces_an_archive_with_an_empty_one(filled, program):
    nightly = shutil.copy(filled[1], program.folder / "nightly.zip")
    assert "There is no store" in program.refusal("backup", nightly)
    assert not (program.folder / "data").exists()
    program.run("check", check=False)
    assert "no users and no domains" in program.refusal("backup", nightly)
    program.run("shell", "--no-imports", "-c", OWNER)
    assert "holds articles" in program.refusal("backup", nightly)
    with servers.postgresql() as database:
        program.environment["DATABASE_URL"] = database.url
        for _ in range(2):  # The first would have created it.
            assert "holds no store" in program.refusal("backup", nightly)
    assert nightly.read_bytes() == filled[1].read_bytes()


NOISE = random.Random(1).randbytes(4096)


@pytest.mark.parametrize(
    "damage",
    [
        lambda old: NOISE + old[4096:],
        lambda old: old[: len(old) // 2],
        lambda old: old[:4096] + NOISE * (len(old) // 4096 - 1),
    ],
    ids=["its start", "cut short", "all but its start"],
)
def test_a_damaged_store_is_named_and_can_be_replaced(filled, program, damage):
    original, archive = filled
    store = program.folder / "data" / "socialminer.sqlite3"
    store.parent.mkdir()
    store.write_bytes(damage((original.folder / "data" / store.name).read_bytes()))
    assert "is damaged; run `socialminer restore" in program.refusal("backup", "bad.zip")
    program.run("restore", archive, "--replace")
    program.run("backup", "after.zip")
    assert members(program.folder / "after.zip") == members(archive)


def test_a_read_only_store_is_named(program):
    (program.folder / "a.csv").write_text("title\nA kettle\n")
    program.run("check", check=False)
    with (program.folder / "data" / "socialminer.sqlite3").open("r+b") as store:
        store.seek(18)  # SQLite only reads a file with a later write version. Permissions would not hold for root.
        store.write(b"\x03")
    assert "is read-only" in program.refusal("import", "a.csv", "--domain", "Kettles")
