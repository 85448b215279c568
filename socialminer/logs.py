"""Log lines of keys and values, with nothing in them that opens a door."""

import logging
import re

_SECRETS = (
    # Any part of an address but its host can be a key: feeds, webhooks and databases all do it.
    (re.compile(r"\b([a-z][a-z0-9+]{1,20}://)(?:[^\s/@]*@)?([^\s/?#'\"]*)[^\s'\"]*"), r"\1\2"),
    # The tokens in our own paths.
    (re.compile(r"(/(?:join|reset|shared|welcome)/)[^\s/'\"]+"), r"\1…"),
)


class KeyValueFormatter(logging.Formatter):
    def __init__(self) -> None:
        super().__init__("time=%(asctime)s level=%(levelname)s logger=%(name)s %(message)s", "%Y-%m-%dT%H:%M:%S%z")

    def format(self, record: logging.LogRecord) -> str:
        if "=" not in str(record.msg).partition(" ")[0]:
            record = logging.makeLogRecord(vars(record) | {"msg": "message=%r", "args": (record.getMessage(),)})
        line = super().format(record)
        for pattern, replacement in _SECRETS:
            line = pattern.sub(replacement, line)
        return line
