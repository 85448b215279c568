"""A logged-in test client, and a logged-in Chromium page that tolerates no error."""

import os
import shutil

import pytest
from django.conf import settings
from django.test import Client

from socialminer.accounts.models import Membership, Role, Team, User
from socialminer.accounts.teams import first_team


@pytest.fixture
def client_as(db):
    """`client_as(Role.VIEWER)` is a client of the first team's; with `outsider=True`, of another team's."""

    def log_in(role=Role.ANALYST, *, outsider=False, administrator=False):
        own_team = first_team()
        user = User.objects.create_user(f"user{User.objects.count()}", is_superuser=administrator)
        Membership.objects.create(
            user=user, team=Team.objects.create(name="Others") if outsider else own_team, role=role
        )
        client = Client()
        client.force_login(user)
        client.user = user
        return client

    return log_in


@pytest.fixture
def web(client_as):
    """The owner's client."""
    return client_as(Role.OWNER, administrator=True)


@pytest.fixture
def visitor_page(live_server, monkeypatch):
    """A page with no login. The test fails on a script error, a breach of the policy or a request to another host."""
    from playwright.sync_api import expect, sync_playwright

    # Playwright runs an event loop in this thread, which Django would take for asynchronous code.
    monkeypatch.setitem(os.environ, "DJANGO_ALLOW_ASYNC_UNSAFE", "1")
    problems = []

    def refuse(route):
        problems.append(f"Request to {route.request.url}")
        route.abort()

    with sync_playwright() as playwright:
        installed = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
        if not installed and not shutil.which(playwright.chromium.executable_path):
            pytest.skip("Needs Chromium on the PATH, or `playwright install chromium`.")
        browser = playwright.chromium.launch(executable_path=installed)
        context = browser.new_context(base_url=live_server.url, viewport={"width": 1400, "height": 900})
        context.route(lambda url: not url.startswith(f"{live_server.url}/"), refuse)
        context.set_default_timeout(60_000)
        expect.set_options(timeout=60_000)
        page = context.new_page()
        page.on("console", lambda message: message.type == "error" and problems.append(message.text))
        page.on("pageerror", lambda error: problems.append(str(error)))
        page.problems = problems
        yield page
        browser.close()
    assert problems == []


@pytest.fixture
def page(live_server, web, visitor_page):
    """The owner's page. Addresses may be relative: `page.goto(reverse(...))`."""
    name = settings.SESSION_COOKIE_NAME
    visitor_page.context.add_cookies([{"name": name, "value": web.cookies[name].value, "url": live_server.url}])
    return visitor_page
