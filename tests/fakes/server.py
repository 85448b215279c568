"""A real HTTP server on loopback, with routes that a test fills in."""

import json
import re
import socket
import socketserver
import sys
import threading
import time
from collections import deque
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler
from urllib.parse import parse_qs, urlsplit


@dataclass
class Request:
    method: str
    path: str
    query: dict[str, list[str]]
    headers: Message
    body: bytes
    at: float

    def param(self, name, default=""):
        return self.query.get(name, [default])[0]


@dataclass
class Reply:
    body: bytes | str | Iterable[bytes] = b""  # Pieces are sent as they come, without a length.
    status: int | None = 200  # With None the body is all that is sent: it has to hold the status line and headers.
    headers: dict[str, str] = field(default_factory=dict)
    content_type: str = "text/html; charset=utf-8"
    delay: float = 0.0


def json_reply(data, status=200, headers=None):
    return Reply(json.dumps(data), status, headers or {}, "application/json")


def redirect(location, status=302):
    return Reply(status=status, headers={"Location": location})


class Server:
    """Use as `with Server() as site: site.add("/feed", Reply(xml))`, then fetch `site.url + "/feed"`."""

    def __init__(self, address="127.0.0.1", tls=None):
        self.requests = []
        self._paths = {}
        self._patterns = []
        self._scripted = deque()
        self._listener = _Listener((address, 0), _Handler)
        self._listener.owner = self
        if tls:
            self._listener.socket = tls.wrap_socket(self._listener.socket, server_side=True)
        self.address, self.port = self._listener.server_address
        self.url = f"{'https' if tls else 'http'}://{self.address}:{self.port}"
        self._stopping = False
        self._thread = threading.Thread(target=self._serve, daemon=True)
        self._thread.start()

    def add(self, path, reply):
        """Answer a path, whatever its query, with a Reply, a text, or a function from Request to either."""
        self._paths[path] = reply
        return self.url + path

    def match(self, pattern, handler):
        """Answer the paths that match a regular expression. Its groups are passed after the request."""
        self._patterns.append((re.compile(pattern), handler))

    def script(self, *replies):
        """Answer the next requests with these, whatever they ask for. None lets one through to the routes."""
        self._scripted.extend(replies)

    def answer(self, request):
        self.requests.append(request)
        reply = (self._scripted.popleft() if self._scripted else None) or self._routed(request)
        return reply if isinstance(reply, Reply) else Reply(reply)

    def close(self):
        if not self._stopping:
            self._stopping = True
            self._listener.wake()
            self._thread.join()
            self._listener.server_close()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def _routed(self, request):
        if request.path in self._paths:
            reply = self._paths[request.path]
            return reply(request) if callable(reply) else reply
        for pattern, handler in self._patterns:
            if found := pattern.fullmatch(request.path):
                return handler(request, *found.groups())
        return Reply("Not found", 404)

    def _serve(self):
        # Not serve_forever: that polls, which costs time at each shutdown and CPU when hundreds are running.
        while not self._stopping:
            self._listener.handle_request()


class _Listener(socketserver.ThreadingTCPServer):
    daemon_threads = True
    request_queue_size = 512

    def wake(self):
        with suppress(OSError):
            socket.create_connection(self.server_address).close()

    def handle_error(self, request, client_address):
        if not isinstance(sys.exception(), OSError):  # A client that hangs up is no fault of the fake.
            super().handle_error(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        parts = urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        query = parse_qs(parts.query, keep_blank_values=True)
        reply = self.server.owner.answer(Request(self.command, parts.path, query, self.headers, body, time.monotonic()))
        time.sleep(reply.delay)
        content = reply.body.encode() if isinstance(reply.body, str) else reply.body
        if reply.status is not None:
            length = {"Content-Length": str(len(content))} if isinstance(content, bytes) else {}
            self.send_response(reply.status)
            for name, value in {"Content-Type": reply.content_type, **length, **reply.headers}.items():
                self.send_header(name, value)
            self.end_headers()
        for piece in [content] if isinstance(content, bytes) else content:
            self.wfile.write(piece)

    do_POST = do_GET

    def log_message(self, *_):
        pass
