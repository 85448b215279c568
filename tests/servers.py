"""Scratch PostgreSQL and Redis servers on loopback.

`python -m tests.servers COMMAND...` runs a command with DATABASE_URL set to a scratch PostgreSQL.
"""

import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import pytest


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def wait_for(condition, what, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"Waited {seconds} s for {what}."
        time.sleep(0.05)
    return result


def program(name):
    """Debian keeps PostgreSQL's programs off the PATH."""
    found = shutil.which(name) or max(map(str, Path("/usr/lib/postgresql").glob(f"*/bin/{name}")), default=None)
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")
    return found


class Server:
    def __init__(self, command, url, is_ready, **options):
        self.command, self.url, self.is_ready, self.options = command, url, is_ready, options

    def start(self):
        self.process = subprocess.Popen(
            self.command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, **self.options
        )
        wait_for(self.is_ready, self.command[0])

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.process.send_signal(signal.SIGINT)
        self.process.wait(30)


@contextmanager
def postgresql(within=None):
    initdb = Path(program("initdb")).resolve()
    # PostgreSQL refuses to run as root.
    user = "nobody" if hasattr(os, "geteuid") and os.geteuid() == 0 else None
    port = str(free_port())
    with tempfile.TemporaryDirectory(dir=within) as folder:
        if user:
            shutil.chown(folder, user)
        create = [
            initdb,
            "--auth=trust",
            "--username=postgres",
            "--encoding=UTF8",
            "--locale=C.UTF-8",
            "--no-sync",
            folder,
        ]
        subprocess.run(create, check=True, capture_output=True, user=user, cwd=folder)
        command = [initdb.with_name("postgres"), "-D", folder, "-h", "127.0.0.1", "-p", port, "-k", "", "-F"]
        probe = [initdb.with_name("pg_isready"), "-q", "-h", "127.0.0.1", "-p", port, "-U", "postgres"]
        url = f"postgres://postgres@127.0.0.1:{port}/postgres"
        with Server(command, url, lambda: subprocess.call(probe) == 0, user=user, cwd=folder) as server:
            yield server


def redis():
    port = free_port()

    def is_listening():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    command = [program("redis-server"), "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
    return Server(command, f"redis://127.0.0.1:{port}/0", is_listening)


if __name__ == "__main__":
    with postgresql() as database:
        sys.exit(subprocess.call(sys.argv[1:], env=os.environ | {"DATABASE_URL": database.url}))
