"""One request on one connection: to a checked address, within a deadline, up to a size."""

import http.client
import io
import re
import socket
import ssl
import threading
import time
from collections.abc import Mapping
from concurrent.futures import Future
from contextlib import suppress
from ipaddress import ip_address
from typing import Any

import certifi
import urllib3

from socialminer.sources.http.addresses import Address, AddressPolicy, RequestTarget
from socialminer.sources.http.errors import FetchError, Problem
from socialminer.sources.http.response import Response

CONNECT_SECONDS = 10.0
_BREAKS = re.compile(r"[\x00-\x20]+")


class Deadline:
    def __init__(self, seconds: float):
        self._end = time.monotonic() + seconds

    def left(self) -> float:
        seconds = self._end - time.monotonic()
        if seconds <= 0:
            raise TimeoutError
        return seconds

    def extend(self, seconds: float) -> None:
        self._end += seconds


class Transport:
    def __init__(self, policy: AddressPolicy, tls: ssl.SSLContext | None = None):
        self._policy = policy
        self._tls = tls
        self._tls_lock = threading.Lock()

    def exchange(
        self, target: RequestTarget, headers: Mapping[str, str], body: bytes | None, deadline: Deadline, max_bytes: int
    ) -> Response:
        """GET, or POST if there is a body. Redirects come back as they are."""
        try:
            with self._connect(target, deadline) as sock:
                connection = http.client.HTTPConnection(target.host)
                connection.sock = _TimedSocket(sock, deadline)
                sent = {**headers, "Host": target.authority, "Accept-Encoding": "gzip, deflate", "Connection": "close"}
                connection.request("GET" if body is None else "POST", target.path, body, sent)
                return _read(connection.getresponse(), target, max_bytes)
        except (OSError, ValueError, http.client.HTTPException, urllib3.exceptions.HTTPError) as error:
            # Not chained: the libraries' messages quote paths and header values, and tracebacks end up in logs.
            raise _explained(error, target.authority) from None

    def _connect(self, target: RequestTarget, deadline: Deadline) -> socket.socket:
        # The socket gets the very address that was checked, so a second DNS answer cannot slip in between.
        allowed = [each for each in _resolve(target.host, deadline) if self._policy.allows(target.host, each)]
        if not allowed:
            hint = "An administrator can allow it in SOCIALMINER_PRIVATE_HOSTS."
            raise FetchError(Problem.PRIVATE, f"{target.host} is a private address. {hint}")
        sock = _first_to_answer(allowed, target.port, deadline)
        if target.scheme == "http":
            return sock
        with sock:  # Wrapping detaches it, so this closes it only after a failure.
            sock.settimeout(deadline.left())
            return self._tls_context().wrap_socket(sock, server_hostname=target.host)

    def _tls_context(self) -> ssl.SSLContext:
        with self._tls_lock:  # Loading the certificates is slow: once, and not once for each waiting thread.
            if self._tls is None:
                self._tls = ssl.create_default_context()  # The system's, which holds a company's own authority.
                self._tls.load_verify_locations(certifi.where())
            return self._tls


def _resolve(host: str, deadline: Deadline) -> list[Address]:
    with suppress(ValueError):
        return [ip_address(host)]
    answer: Future[list[Address]] = Future()

    def look_up() -> None:
        try:
            found = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
            answer.set_result([ip_address(entry[4][0]) for entry in found])
        except (OSError, ValueError):
            answer.set_exception(socket.gaierror())

    threading.Thread(target=look_up, daemon=True).start()  # The resolver takes no timeout.
    return answer.result(deadline.left())


def _first_to_answer(addresses: list[Address], port: int, deadline: Deadline) -> socket.socket:
    # The families take turns, so that a network with broken IPv6 costs one short wait and not the whole deadline.
    first = [each for each in addresses if each.version == addresses[0].version]
    other = [each for each in addresses if each.version != addresses[0].version]
    *early, last = first[:1] + other[:1] + first[1:] + other[1:]
    for address in early:
        with suppress(OSError):
            return socket.create_connection((str(address), port), min(CONNECT_SECONDS, deadline.left()) / 3)
    return socket.create_connection((str(last), port), min(CONNECT_SECONDS, deadline.left()))


class _TimedSocket(io.RawIOBase):
    """What http.client needs of a socket. Each read gets only the time that is left, so dripping does not pay."""

    def __init__(self, sock: socket.socket, deadline: Deadline):
        self._sock = sock
        self._deadline = deadline

    def sendall(self, data: bytes) -> None:
        self._sock.settimeout(self._deadline.left())
        self._sock.sendall(data)

    def makefile(self, mode: str) -> io.BufferedReader:
        # A reader of its own, as http.client closes the socket object before the body has been read.
        return io.BufferedReader(_TimedSocket(self._sock, self._deadline))

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        self._sock.settimeout(self._deadline.left())
        return self._sock.recv_into(buffer)


def _read(raw: http.client.HTTPResponse, target: RequestTarget, max_bytes: int) -> Response:
    fields = urllib3.HTTPHeaderDict(raw.getheaders())
    reply = urllib3.HTTPResponse(raw, fields, raw.status, preload_content=False)
    body = bytearray()
    while chunk := reply.read(1 << 16):
        body += chunk
        if len(body) > max_bytes:
            raise FetchError(Problem.TOO_LARGE, f"{target.authority} sent more than {max_bytes / 1e6:g} MB.")
    # Header values get stored and sent back, so they lose folded line breaks and NULs.
    headers = {name.lower(): _BREAKS.sub(" ", value).strip(" ") for name, value in fields.itermerged()}
    return Response(raw.status, target.authority, target.url, headers, bytes(body))


def _explained(error: Exception, host: str) -> FetchError:
    if isinstance(error, TimeoutError | urllib3.exceptions.TimeoutError):
        return FetchError(Problem.TIMEOUT, f"{host} took too long to answer.")
    if isinstance(error, socket.gaierror):
        return FetchError(Problem.UNREACHABLE, f"The name {host} could not be found.")
    if isinstance(error, ssl.SSLCertVerificationError):
        return FetchError(Problem.UNREACHABLE, f"The certificate of {host} is not valid ({error.verify_message}).")
    if isinstance(error, ssl.SSLError):
        return FetchError(Problem.UNREACHABLE, f"No secure connection to {host} could be made.")
    if isinstance(error, OSError):
        return FetchError(Problem.UNREACHABLE, f"{host} could not be reached, or hung up.")
    if isinstance(error, ValueError | http.client.InvalidURL):
        return FetchError(Problem.BAD_ADDRESS, f"The request to {host} holds characters that cannot be sent.")
    return FetchError(Problem.BAD_REPLY, f"{host} sent a broken or incomplete reply.")
