"""Walks every route, so that a new page cannot forget who may see it."""

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from socialminer.accounts.models import Role
from socialminer.jobs.worker import plan
from tests.factories import add, record
from tests.web.planting import PLANTED, SECRET, plant_one_of_everything, planted_rows
from tests.web.routes import address, all_routes, domain_routes

# Routes that answer anybody, with nothing of what is stored.
OPEN = {"login", "forgotten", "health"}
# Routes that take a secret of their own in place of a login.
BY_SECRET = {"owner", "join", "reset-password", "shared", "shared-file"}
# What a viewer may send, because it changes only what they themselves see.
VIEWERS_MAY_POST = {"explore-read", "explore-share"}


@pytest.fixture(autouse=True)
def article(domain):
    add(domain, [record("Kettles boil over", url="https://kettles.example/boil")])


def test_a_visitor_is_shown_nothing(client, domain, web):
    for route, name in all_routes():
        for method in ("GET", "POST", "PUT", "PATCH", "DELETE"):
            response = client.generic(method, address(route, domain))
            assert b"kettle" not in response.content.lower(), route
            if route.startswith("/api/") and response.status_code in (401, 404, 405):
                continue
            if name in BY_SECRET:
                assert response.status_code in (403, 404, 405), f"{method} {route}"
            elif name not in OPEN:
                assert response.status_code == 302, f"{method} {route}"
                assert response.url.startswith(reverse("login")), f"{method} {route}"


def test_another_team_finds_nothing(client_as, domain):
    outsider = client_as(Role.OWNER, outsider=True)
    for route, _ in domain_routes():
        for send in (outsider.get, outsider.post):
            assert send(address(route, domain)).status_code == 404, route
    for route, _ in set(all_routes()) - set(domain_routes()):
        assert b"Kettles" not in outsider.get(address(route, domain)).getvalue(), route


def test_another_teams_things_cannot_be_reached_through_ones_own_domain(client_as, domain):
    owner = client_as(Role.OWNER)
    plant_one_of_everything()
    plan()  # Some views run the planners, which look at every domain.
    before = planted_rows()
    fields = ("ids", "article", "to", "story", "outlet", "author", "source", "tag", "brand", "stored", "version", "pk")
    sent = [{"name": "Mine", "action": action} | dict.fromkeys(fields, PLANTED) for action in ("star", "keep")]
    for route, name in all_routes():
        url = address(route, domain, PLANTED)
        if name in ("logout", "example"):
            continue
        responses = [owner.get(url, sent[0]), owner.get(url, {} if "<int" in route else {"team": PLANTED})]
        if not route.startswith("/api/"):
            responses += [owner.post(url, data) for data in (*sent, sent[0] | {"team": PLANTED})]
        assert not any(SECRET.encode() in response.getvalue().lower() for response in responses), route
    assert planted_rows() == before


def test_a_viewer_changes_nothing(client_as, domain):
    viewer = client_as(Role.VIEWER)
    for route, name in domain_routes():
        if name not in VIEWERS_MAY_POST:
            assert viewer.post(address(route, domain)).status_code == 403, route
    assert viewer.post(reverse("example")).status_code == 403


def test_reading_a_page_writes_nothing(web, domain):
    plan()
    for route, _ in domain_routes():
        with CaptureQueriesContext(connection) as queries:
            web.get(address(route, domain))
        writes = [query["sql"] for query in queries if query["sql"].startswith(("INSERT", "UPDATE", "DELETE"))]
        # A page may ask for the job that works out what it is to show.
        assert not [sql for sql in writes if '"jobs_job"' not in sql[:40]], route


def test_a_form_from_another_site_is_refused(web, domain):
    forged = Client(enforce_csrf_checks=True)
    forged.cookies = web.cookies
    for route, _ in all_routes():
        if not route.startswith("/api/"):
            assert forged.post(address(route, domain)).status_code == 403, route


def test_every_page_forbids_inline_and_outside_scripts(web, client, domain):
    for response in (
        web.get(reverse("outlets", args=[domain.slug])),
        web.get("/nowhere/"),
        client.get(reverse("login")),
    ):
        assert "default-src 'none'; script-src 'self';" in response["Content-Security-Policy"]


def test_htmx_reloads_the_page_when_the_login_has_ended(client, domain):
    response = client.get(reverse("progress", args=[domain.slug]), headers={"HX-Request": "true"})
    assert (response["HX-Refresh"], response.content) == ("true", b"")


def test_a_nul_in_an_address_is_refused(web, domain):
    for url in (reverse("outlets", args=[domain.slug]) + "?name=%00", "/d/%00/"):
        assert web.get(url).status_code == 400
