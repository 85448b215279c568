"""Why a fetch failed. Messages name the host and nothing else of an address, since a path or query may be a secret."""

from enum import StrEnum

from socialminer.errors import UserError


class Problem(StrEnum):
    BAD_ADDRESS = "bad address"
    PRIVATE = "private address"
    UNREACHABLE = "unreachable"
    TIMEOUT = "timeout"
    TOO_LARGE = "too large"
    REDIRECTS = "too many redirects"
    ROBOTS = "refused by robots.txt"
    THROTTLED = "throttled"  # The host asked for a pause, or its turn is too far off.
    BOT_CHECK = "bot check"
    DENIED = "denied"  # 401, 402, 403 or 451: the page exists, but not for us.
    NOT_FOUND = "not found"
    GONE = "gone"
    BAD_REPLY = "bad reply"


class FetchError(UserError):
    def __init__(
        self,
        problem: Problem,
        message: str,
        *,
        status: int | None = None,
        retry_after: float | None = None,
        url: str = "",
    ):
        super().__init__(message)
        self.problem = problem
        self.status = status
        self.retry_after = retry_after  # Seconds.
        self.url = url  # Where redirects had led when a status or robots.txt refused. It is never shown.
