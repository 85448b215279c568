"""However a command ends, no copy of the data stays behind for long."""

import os
import signal
from pathlib import Path

import pytest

from socialminer.files import remove_abandoned, temporary_folder
from tests.servers import wait_for

pytestmark = [pytest.mark.processes, pytest.mark.skipif(os.name == "nt", reason="Windows has no such signals")]

SAMPLES = Path(__file__).parent / "samples"
WRITING = """
import time
from pathlib import Path
from socialminer.files import whole_file

with whole_file(Path("nightly.zip")):
    time.sleep(60)
"""


@pytest.fixture
def program(program):
    (program.folder / "temporary").mkdir()
    program.environment["TMPDIR"] = str(program.folder / "temporary")
    return program


def copies(program, name="*"):
    return list(program.folder.glob(f"**/socialminer-temporary-*/contents/{name}"))


def stop_midway(program, stop, name, *arguments):
    process = program.start(*arguments)
    try:
        wait_for(lambda: copies(program, name), name)
        process.send_signal(stop)
        assert process.wait(30) != 0
    finally:
        process.kill()


@pytest.mark.parametrize("stop", ["SIGTERM", "SIGHUP"])
def test_a_command_that_is_asked_to_stop_tidies_up(program, stop):
    if signal.getsignal(signal.Signals[stop]) == signal.SIG_IGN:
        pytest.skip("commands inherit that it is ignored")
    stop_midway(program, signal.Signals[stop], "uploads", "report", SAMPLES / "news.csv")
    assert list((program.folder / "temporary").iterdir()) == []


def test_the_next_command_removes_what_killed_ones_left(program):
    stop_midway(program, signal.SIGKILL, "restored.sqlite3", "restore", SAMPLES / "backup.zip")
    stop_midway(program, signal.SIGKILL, "uploads", "report", SAMPLES / "news.csv")
    assert copies(program, "restored.sqlite3") and copies(program, "socialminer.sqlite3")
    program.run("restore", SAMPLES / "backup.zip")
    assert copies(program) == []

    stop_midway(program, signal.SIGKILL, "draft", "shell", "--no-imports", "-c", WRITING)
    program.run("backup", "another.zip")
    assert list(program.folder.glob("**/socialminer-temporary-*")) == []


def test_a_folder_that_is_in_use_stays(tmp_path):
    with temporary_folder(tmp_path) as folder:
        remove_abandoned(tmp_path)
        assert folder.is_dir()
    assert list(tmp_path.iterdir()) == []
