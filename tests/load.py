"""Twenty analysts browse a real server while it imports and analyses a file. No page may fail.

python -m tests.load single|distributed FILE
"""

import argparse
import random
import statistics
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import urldefrag, urljoin

import lxml.html
import requests

from tests import installation

ANALYSTS, PASSWORD = 20, "a long password"
PREPARE = f"""
from socialminer.accounts.models import Membership, Role, User
from socialminer.accounts.teams import first_team
from socialminer.web.example.install import install_example

install_example(first_team())
first = User.objects.create_user("analyst0", password={PASSWORD!r})
for n in range({ANALYSTS}):
    user, _ = User.objects.get_or_create(username=f"analyst{{n}}", password=first.password)
    Membership.objects.create(user=user, team=first_team(), role=Role.ANALYST)
"""
START = "/d/larkwheel-example/"


def post(session, address, **options):
    token = {"X-CSRFToken": session.cookies["socialminer_csrf"]}
    return session.post(address, headers=token, timeout=300, **options)


def log_in(site, number):
    session = requests.Session()
    session.get(f"{site.address}/login/")
    post(session, f"{site.address}/login/", data={"username": f"analyst{number}", "password": PASSWORD})
    assert "socialminer_session" in session.cookies
    return session


def browse(site, session, seed, is_over):
    """Follow links at random, and now and then pin a note. Returns each request's address, status and seconds."""
    rng, address, seen = random.Random(seed), site.address + START, []
    while not is_over():
        response = session.get(address, timeout=300)
        seen.append((address, response.status_code, response.elapsed.total_seconds()))
        links = []
        if response.ok and response.headers["Content-Type"].startswith("text/html"):
            found = lxml.html.fromstring(response.text).xpath("//a[not(@download)]/@href")
            links = [urldefrag(urljoin(response.url, href)).url for href in found]
        pages = [link for link in links if link.startswith(f"{site.address}/d/") and "/download/" not in link]
        address = rng.choice(pages or [site.address + START])
        if rng.random() < 0.1:
            note = post(session, f"{site.address}{START}peaks/notes/", data={"day": "2024-01-02", "text": "Seen"})
            seen.append(("a note", note.status_code, note.elapsed.total_seconds()))
        time.sleep(rng.uniform(0.5, 2))
    return seen


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("setup", choices=["single", "distributed"])
    parser.add_argument("file", type=Path)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, getattr(installation, args.setup)(Path(folder)) as site:
        site.program.run("shell", "--no-imports", "-c", PREPARE)
        sessions, over = [log_in(site, number) for number in range(ANALYSTS)], []
        with ThreadPoolExecutor(ANALYSTS) as pool:
            visits = [pool.submit(browse, site, one, n, lambda: over) for n, one in enumerate(sessions)]
            try:
                site.program.run("import", args.file.resolve(), "--domain", "/larkwheel-example", seconds=3600)
            finally:
                over.append(True)
        seen = [request for visit in visits for request in visit.result()]
        # A run's topics are numbered afresh when it is refitted, so a link may have gone by the time it is followed.
        failed = [request for request in seen if request[1] not in (200, 404)]
        gone, seconds = sum(request[1] == 404 for request in seen), [request[2] for request in seen]
        print(f"{len(seen)} requests, {len(failed)} failed, {gone} not found")
        print(f"median {statistics.median(seconds):.2f} s, slowest {max(seconds):.1f} s")
        assert not failed and "level=ERROR" not in site.logs(), (failed, site.logs()[-4000:])


if __name__ == "__main__":
    main()
