"""`socialminer serve`: the web server and, unless Redis is set up, the worker and scheduler too."""

import argparse
import os
import signal
import socket
import sys

from socialminer.errors import UserError
from socialminer.files import temporary_folder

WEB_THREADS = 8
_EVERY_ADDRESS = ("0.0.0.0", "::")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--host", default="127.0.0.1", help="default: %(default)s, this machine only")
    parser.add_argument("--port", type=int, default=8000, help="default: %(default)s; 0 takes any free one")


def run(args: argparse.Namespace) -> None:
    from socialminer.cli.store import open_store

    open_store()
    import waitress
    from django.conf import settings
    from django.core.wsgi import get_wsgi_application
    from django.urls import reverse

    from socialminer.accounts.owner import owner_token
    from socialminer.jobs.celery import waking_workers
    from socialminer.jobs.running import working_in_process
    from socialminer.operations.checks import start_problems
    from socialminer.sources.files.limits import MAX_FILE_BYTES

    if problems := start_problems(args.host):
        raise UserError(problems[0])
    host = "localhost" if args.host in _EVERY_ADDRESS else f"[{args.host}]" if ":" in args.host else args.host
    settings.ALLOWED_HOSTS.append(host)
    try:
        server = waitress.create_server(
            get_wsgi_application(),
            sockets=[_listen(args.host, args.port)],
            threads=WEB_THREADS,
            channel_request_lookahead=1,  # Only then does it notice that a visitor has gone, which ends their search.
            max_request_body_size=2 * MAX_FILE_BYTES,
            url_scheme="https" if settings.PUBLIC_URL.startswith("https:") else "http",
            trusted_proxy=settings.TRUSTED_PROXY,
            trusted_proxy_headers={"x-forwarded-for"},
            ident="",
        )
    except (OSError, OverflowError) as error:
        code = getattr(error, "errno", None) or 0
        reason = os.strerror(code) if code > 0 else error
        raise UserError(f"Cannot listen on {args.host}, port {args.port}: {reason}. Try --port.") from error

    address = settings.PUBLIC_URL or f"http://{host}:{server.effective_port}"
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    working = waking_workers() if settings.REDIS_URL else working_in_process()
    with temporary_folder(settings.DATA_DIR) as arriving, working:
        settings.FILE_UPLOAD_TEMP_DIR = str(arriving)
        print(f"Social Miner is at {address}/", flush=True)
        if token := owner_token():
            print(
                f"Create the owner's account with this one-time link: {address}{reverse('owner', args=[token])}",
                flush=True,
            )
        server.run()


def _listen(host: str, port: int) -> socket.socket:
    return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
