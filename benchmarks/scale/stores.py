"""Empty stores on either database, and the program run on them."""

import os
import sys
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

import psycopg

from benchmarks.scale.timing import Timing, timed

PROGRAM = [sys.executable, "-m", "socialminer"]


@dataclass(frozen=True)
class Store:
    folder: Path
    database_url: str

    def environment(self, **more: str) -> dict[str, str]:
        own = {"DATA_DIR": str(self.folder), "SERVICES": "", "LOG_LEVEL": "info"}
        chosen = {f"SOCIALMINER_{name}": value for name, value in own.items()}
        return os.environ | chosen | {"DATABASE_URL": self.database_url, "REDIS_URL": ""} | more

    def run(self, *arguments: object, **environment: str) -> Timing:
        return timed([*PROGRAM, *arguments], self.environment(**environment))

    def megabytes(self) -> int:
        if not self.database_url:
            return sum(path.stat().st_size for path in self.folder.glob("*.sqlite3")) >> 20
        return self.value("SELECT pg_database_size(current_database())") >> 20

    def value(self, sql: str) -> int:
        with psycopg.connect(self.database_url) as connection:
            return connection.execute(sql).fetchone()[0]


@contextmanager
def new_store(within: Path, server_url: str = "") -> Iterator[Store]:
    """On SQLite, or in a database of its own on a PostgreSQL server."""
    with tempfile.TemporaryDirectory(dir=within) as folder:
        if not server_url:
            yield Store(Path(folder), "")
            return
        name = f"socialminer_benchmark_{uuid.uuid4().hex}"
        with psycopg.connect(server_url, autocommit=True) as server:
            server.execute(f"CREATE DATABASE {name}")
            try:
                yield Store(Path(folder), urlsplit(server_url)._replace(path=name).geturl())
            finally:
                server.execute(f"DROP DATABASE {name} WITH (FORCE)")
