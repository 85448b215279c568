"""The program as users run it: in processes of its own, on a store of its own."""

import json
import os
import re
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

from tests.servers import wait_for

ROOT = Path(__file__).resolve().parent.parent


class Program:
    def __init__(self, folder, **environment):
        self.folder = folder
        self.command = [sys.executable, str(ROOT / "manage.py")]
        own = {
            "SOCIALMINER_DATA_DIR": str(folder / "data"),
            "SOCIALMINER_SERVICES": "",
            "DATABASE_URL": "",
            "REDIS_URL": "",
        }
        self.environment = os.environ | own | environment
        self._started = 0

    def run(self, *arguments, check=True, seconds=180):
        command = [*self.command, *map(str, arguments)]
        done = subprocess.run(
            command, env=self.environment, cwd=self.folder, capture_output=True, encoding="utf-8", timeout=seconds
        )
        assert not check or done.returncode == 0, done.stderr
        return done

    def json(self, *arguments):
        return json.loads(self.run(*arguments).stdout)

    def refusal(self, *arguments):
        """The one sentence with which the command fails."""
        done = self.run(*arguments, check=False)
        assert done.returncode != 0
        assert not done.stdout
        assert len(done.stderr.strip().splitlines()) == 1, done.stderr
        return done.stderr.strip()

    def start(self, *arguments):
        """The process gains `log`, the path of all that it prints."""
        self._started += 1
        log = self.folder / f"{arguments[0]}-{self._started}.log"
        with log.open("wb") as out:
            command = [*self.command, *map(str, arguments)]
            process = subprocess.Popen(command, env=self.environment, cwd=self.folder, stdout=out, stderr=out)
        process.log = log
        return process

    @contextmanager
    def running(self, *arguments):
        process = self.start(*arguments)
        try:
            yield process
        finally:
            process.terminate()
            try:
                process.wait(30)
            finally:
                process.kill()


def printed(process, pattern):
    """Wait until the process has printed something that matches, and return that."""

    def look():
        output = process.log.read_text(encoding="utf-8")
        assert process.poll() is None, output
        return re.search(pattern, output)

    return wait_for(look, pattern)[0]
