"""Telling the machine's troubles, which pass, from a job's own errors, which do not."""

import errno
import logging
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import Error, InterfaceError, OperationalError

_FULL = "The disk is full."
_BUSY = "The database is too busy."
_GONE = "The database cannot be reached."
# https://www.sqlite.org/rescode.html
_SQLITE = {5: _BUSY, 6: _BUSY, 10: "The database's disk is full or failing.", 13: _FULL, 14: _GONE}
# https://www.postgresql.org/docs/current/errcodes-appendix.html; an error with no code never reached the server.
_POSTGRESQL = {"53100": _FULL, "53300": _BUSY, "40": _BUSY, "57P": _GONE, "08": _GONE, "none": _GONE}


@contextmanager
def contained(what: str) -> Iterator[None]:
    """Log an error, so that it does not cost what comes after it. An outage would, so that goes on up."""
    try:
        yield
    except Exception as error:
        if outage_of(error):
            raise
        logging.getLogger(__name__).exception("outcome=error %s", what)


def outage_of(error: BaseException) -> str:
    """A sentence if the error means that the database or the disk has given out, else nothing."""
    if isinstance(error, OSError):
        return _FULL if error.errno in (errno.ENOSPC, errno.EDQUOT) else ""
    if isinstance(error, InterfaceError):
        return _GONE
    if not isinstance(error, OperationalError):
        # Rolling back on a connection that has just died raises an error of its own.
        return outage_of(error.__context__) if isinstance(error, Error) and error.__context__ else ""
    if code := getattr(error.__cause__, "sqlite_errorcode", 0):
        return _SQLITE.get(code & 0xFF, "")
    state = getattr(error.__cause__, "sqlstate", None) or "none"
    return next((sentence for start, sentence in _POSTGRESQL.items() if state.startswith(start)), "")
