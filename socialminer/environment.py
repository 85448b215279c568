"""Reading the settings that an administrator puts in the environment. A bad one is refused with its cure."""

import os
import secrets
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from filelock import FileLock
from platformdirs import user_data_path

from socialminer.errors import UserError

STORE_NAME = "socialminer.sqlite3"
WRONG_STORE = "check that SOCIALMINER_DATA_DIR and DATABASE_URL are those of your installation"
NAMES = {
    f"SOCIALMINER_{name}"
    for name in (
        "ALLOW_HTTP",
        "CONTACT",
        "DATA_DIR",
        "LOG_LEVEL",
        "PRIVATE_HOSTS",
        "PROXY",
        "SERVICES",
        "URL",
        "WORKERS",
    )
}


def text(name: str) -> str:
    return os.environ.get(name, "").strip()


def listed(name: str) -> tuple[str, ...]:
    return tuple(text(name).lower().replace(",", " ").split())


def choice(name: str, default: str, *others: str) -> str:
    value = text(name).lower() or default
    if value not in (default, *others):
        raise UserError(f"{name} is “{text(name)}”; set it to one of {', '.join((default, *others))}.")
    return value


def count(name: str, default: int, most: int) -> int:
    value = text(name) or str(default)
    if not (value.isdecimal() and 1 <= int(value) <= most):
        raise UserError(f"{name} is “{value}”; set it to a whole number from 1 to {most}.")
    return int(value)


def url(name: str, example: str, *schemes: str) -> str:
    """The value is never quoted back, because it may hold a password."""
    try:
        parts = urlsplit(text(name))
        if not text(name) or (parts.scheme in schemes and parts.port != 0):
            return text(name)
    except ValueError:
        pass
    raise UserError(f"{name} is no usable address; write it like {example}.")


def public_url() -> str:
    address = url("SOCIALMINER_URL", "https://miner.example.com", "https", "http").rstrip("/")
    if address and (urlsplit(address).path or not urlsplit(address).hostname):
        raise UserError("SOCIALMINER_URL must be a host with no path; write it like https://miner.example.com.")
    return address


def trusted_proxy() -> str:
    """The proxy whose word is taken for a visitor's address, or "*" where nothing else can reach the server.

    Only an https address shows that there is a proxy at all. Without one, "*" would let visitors name themselves.
    """
    proxy = text("SOCIALMINER_PROXY")
    is_unproven = proxy == "*" and not public_url().startswith("https:")
    return "127.0.0.1" if is_unproven or not proxy else proxy


def postgresql() -> dict[str, Any] | None:
    if address := url("DATABASE_URL", "postgres://user:password@host/database", "postgres", "postgresql"):
        import environ

        config = environ.Env.db_url_config(address)
        # NOT IN, which every exclusion in a query needs, turns quadratic once its ids do not fit in work_mem.
        # Compiling a plan costs more than any of our queries gains from it.
        config.setdefault("OPTIONS", {}).setdefault("options", "-c work_mem=64MB -c jit=off")
        return config
    return None


def data_path() -> Path:
    return Path(text("SOCIALMINER_DATA_DIR") or user_data_path("socialminer", appauthor=False)).expanduser().resolve()


def data_folder() -> Path:
    """Made if need be, with an empty file for the SQLite store."""
    folder = data_path()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not os.access(folder, os.W_OK):
            raise PermissionError
        # The folder may be one that others can read. SQLite gives its journals the permissions of the store.
        if not text("DATABASE_URL") and not (folder / STORE_NAME).exists():
            (folder / STORE_NAME).touch(0o600)
    except OSError:
        raise UserError(
            f"The data folder {folder} cannot be written to; mend that or set SOCIALMINER_DATA_DIR."
        ) from None
    return folder


def kept_secret(path: Path) -> str:
    with FileLock(path.with_suffix(".lock")):
        if not path.exists() or not path.stat().st_size:
            path.touch(mode=0o600)
            path.write_text(secrets.token_urlsafe(50))
        return path.read_text().strip()
