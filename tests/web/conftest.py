"""A logged-in test client, and a logged-in Chromium page that tolerates no error."""

import pytest
from django.conf import settings
from django.test import Client

from socialminer.accounts.models import Membership, Role, Team, User
from socialminer.accounts.teams import first_team
from socialminer.accounts.tokens import create_token
from tests.web.browser import browser_page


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
def api(client_as):
    """A client with an analyst's read-write token."""
    secret = create_token(client_as().user.memberships.get(), "Tests", may_write=True)
    return Client(headers={"Authorization": f"Bearer {secret}"})


@pytest.fixture
def visitor_page(live_server, monkeypatch):
    # Playwright runs an event loop in this thread, which Django would take for asynchronous code.
    monkeypatch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
    with browser_page(live_server.url) as page:
        yield page


@pytest.fixture
def page(live_server, web, visitor_page):
    """The owner's page. Addresses may be relative: `page.goto(reverse(...))`."""
    name = settings.SESSION_COOKIE_NAME
    visitor_page.context.add_cookies([{"name": name, "value": web.cookies[name].value, "url": live_server.url}])
    return visitor_page
