"""A search that is too slow is stopped and says so. It never gives a count, and never holds up the server."""

import time
from contextlib import ExitStack
from itertools import product
from urllib.parse import urlencode

import lxml.html
import pytest
from django.db import connection

from socialminer.cli.serve import WEB_THREADS
from socialminer.corpus.select.index import Allowance, SearchStopped, TooBusy, limited, limits, search
from socialminer.corpus.select.selection import Selection
from socialminer.jobs.models import Job
from socialminer.mining.query.parser import parse
from socialminer.web import middleware
from tests.factories import add, analyse, record
from tests.web.routes import address, domain_routes

NEAR = "th* NEAR/200 in* NEAR/200 co*"
STOPPED = "This search was stopped after"


def allowance(seconds=60, user=1, is_abandoned=lambda: False):
    return Allowance(seconds, lambda: user, is_abandoned)


@pytest.fixture
def articles(domain):
    add(domain, [record(f"Kettle {n}", text="the index covers", local_id=str(n)) for n in range(30)])


@pytest.fixture
def matched(monkeypatch):
    """The titles that the matcher has read, at 20 ms each."""
    titles, matches = [], search.matches

    def slowly(query, candidate):
        titles.append(candidate.title)
        time.sleep(0.02)
        return matches(query, candidate)

    monkeypatch.setattr(search, "matches", slowly)
    monkeypatch.setattr(search, "_CANDIDATES_AT_ONCE", 1)
    return titles


def test_a_stopped_search_gives_no_count_and_goes_on_where_it_was(transactional_db, domain, articles, matched):
    selection, refusals = Selection(domain, query=NEAR), []
    for attempt in range(30):
        try:
            with limited(allowance(0.3)):
                found = selection.count()
            break
        except SearchStopped as refusal:
            refusals.append(str(refusal))
        if attempt == 0:
            add(domain, [record("Late", text="the index covers", local_id="late")], source="later.csv")
    assert found == 31
    assert any("go on from" in refusal for refusal in refusals)
    assert len(matched) == len(set(matched)) == 31


def test_jobs_and_commands_have_no_deadline(web, domain, articles, matched, monkeypatch):
    monkeypatch.setattr(middleware, "SECONDS_TO_READ", 0.1)
    assert STOPPED in web.get("/d/kettles/explore/articles.csv", {"q": NEAR}).text
    assert Selection(domain, query=NEAR).count() == 30


def test_a_search_ends_when_its_visitor_has_gone(domain, articles, matched):
    with limited(allowance(is_abandoned=lambda: len(matched) >= 3)), pytest.raises(SearchStopped):
        Selection(domain, query=NEAR).count()
    assert len(matched) == 3


def test_the_database_is_interrupted_in_the_middle_of_a_search(transactional_db, domain, articles):
    ids = search.backend().matching_ids(domain.pk, parse("kettle").root)
    endless = "WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < 200000000) "
    started = time.monotonic()
    with limited(allowance(0.2)), connection.cursor() as cursor, pytest.raises(SearchStopped, match=STOPPED):
        cursor.execute(f"{endless} SELECT count(*) FROM numbers WHERE -n NOT IN ({ids.sql})", ids.params)
    assert time.monotonic() - started < 5
    assert Selection(domain, query="kettle").count() == 30


def test_slow_searches_leave_room_for_other_users_and_for_quick_ones(domain, articles):
    def start_slow(user):
        slow = allowance(user=user)
        slow.spent = limits.QUICK_SECONDS + 1
        running.enter_context(limited(slow))
        limits.check()

    def search_quickly(user):
        with limited(allowance(user=user)):
            return Selection(domain, query="kettle").count()

    with ExitStack() as running:
        for _ in range(limits.MOST_SLOW_PER_USER):
            start_slow("ada")
        with pytest.raises(TooBusy):
            search_quickly("ada")
        for user in range(limits.MOST_SLOW - limits.MOST_SLOW_PER_USER):
            start_slow(user)
        with pytest.raises(TooBusy):
            start_slow("bo")
        assert search_quickly("bo") == 30
    assert search_quickly("ada") == 30
    assert limits.MOST_SLOW < WEB_THREADS


def test_the_api_says_why_it_has_no_answer(api, articles, matched, monkeypatch):
    monkeypatch.setattr(middleware, "SECONDS_TO_READ", 0.1)
    slow = api.get("/api/domains/kettles/articles", {"q": NEAR})
    assert (slow.status_code, list(slow.json())) == (400, ["detail"])
    assert STOPPED in slow.json()["detail"]
    monkeypatch.setattr(limits, "MOST_SLOW_PER_USER", 0)
    assert api.get("/api/domains/kettles/articles", {"q": "kettle"}).status_code == 429


@pytest.mark.parametrize(("page", "field"), [("explore", "q"), ("query", "draft")])
def test_a_page_keeps_the_search_and_says_why_it_has_no_count(web, articles, matched, monkeypatch, page, field):
    monkeypatch.setattr(middleware, "SECONDS_TO_READ", 0.1)
    shown = lxml.html.fromstring(web.get(f"/d/kettles/{page}/", {field: NEAR}).text)
    assert shown.xpath(f"//*[@name='{field}']")[0].value.strip() == NEAR
    assert STOPPED in shown.text_content()
    assert not shown.xpath("//*[@id='count' or @id='leaving']")


def test_no_route_fails_on_a_stopped_search_or_leaves_it_to_a_job(web, api, domain, articles, monkeypatch):
    """A job has no deadline, so a search that is too slow for a page would hold up the analysis."""
    analyse(domain)
    monkeypatch.setattr(middleware, "SECONDS_TO_READ", -1)
    monkeypatch.setattr(middleware, "SECONDS_TO_CHANGE", -1)
    given = urlencode({"q": NEAR})
    addresses = [address(route, domain) for route, _ in domain_routes() if "delete" not in route]
    asked = [(web, f"{one}?{given}") for one in [*addresses, "/d/kettles/reports/download/pdf/"]]
    asked += [(api, f"/api/domains/kettles/{one}{given}") for one in ("experts?", "reports?format=pdf&")]
    leaving = []
    for (client, where), method in product(asked, ("get", "post")):
        assert getattr(client, method)(where).status_code < 500
        if jobs := [job.pk for job in Job.objects.all() if NEAR in str(job.arguments)]:
            leaving.append(where)
            Job.objects.filter(pk__in=jobs).delete()
    assert leaving == []
