"""`socialminer check`"""

import argparse


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--deploy", action="store_true", help="also check what a server behind a TLS proxy needs")


def run(args: argparse.Namespace) -> int:
    from socialminer.cli.store import open_store

    open_store()
    from django.conf import settings
    from django.core import checks

    from socialminer.operations.checks import problems

    found = problems()
    has_tls = settings.PUBLIC_URL.startswith("https:")
    if args.deploy and not has_tls:
        found.append("SOCIALMINER_URL is not an https address; put a TLS proxy in front and set it to the proxy's.")
    messages = checks.run_checks(include_deployment_checks=args.deploy and has_tls)
    found += [str(message) for message in messages if message.is_serious(checks.WARNING) and not message.is_silenced()]
    print("\n".join(found) or "No problems found.")
    return 1 if found else 0
