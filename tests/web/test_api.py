import json
import re
from datetime import UTC, datetime
from pathlib import Path

import pytest
from django.test import Client
from django.urls import reverse

from socialminer.accounts import tokens
from socialminer.accounts.models import Activity, Role, Token, User
from socialminer.accounts.teams import create_team
from socialminer.corpus.domains import create_domain
from socialminer.corpus.ingest import pushing
from socialminer.corpus.select import export
from socialminer.corpus.select.selection import Selection
from socialminer.jobs.kinds import COMPUTE, all_kinds
from socialminer.reports.contents import LiveContents
from tests.factories import add, analyse, record
from tests.web.planting import PLANTED, SECRET, plant_one_of_everything
from tests.web.routes import address, all_routes
from tests.web.test_reading import PRIZE, RECALL

ROUTES = [route for route, name in all_routes() if route.startswith("/api/domains")]
EXAMPLES = re.findall(r"```python\n(.*?)```", (Path(__file__).parents[2] / "docs/api.md").read_text("utf-8"), re.S)
HERE = "/api/domains/kettles"


def bearer(secret):
    return Client(headers={"Authorization": f"Bearer {secret}"})


def push(client, rows, query=""):
    return client.post(f"{HERE}/articles{query}", json.dumps(rows), content_type="application/json")


def walk(client, url):
    items = []
    while url:
        page = client.get(url).json()
        items, url = items + page["items"], page["next"]
    assert len(items) == page["count"]
    return items


def finish_work(domain):
    analyse(domain, [kind for kind in all_kinds().values() if kind.queue == COMPUTE])


@pytest.fixture
def news(domain):
    add(domain, [record(title, n % 2, url=f"https://site{n}.example/a") for n, title in enumerate(RECALL + PRIZE)])


def test_a_token_is_shown_once_and_can_be_revoked(web, domain):
    secret = web.post(reverse("tokens"), {"name": "Notebook"}).context["secret"]
    assert secret not in str(Token.objects.values()) + web.get(reverse("tokens")).text
    assert bearer(secret).get(HERE).json()["name"] == "Kettles"
    assert web.get(HERE).status_code == 401, "a login is no token"
    web.post(reverse("revoke-token", args=[Token.objects.get().pk]))
    assert bearer(secret).get(HERE).status_code == 401


@pytest.mark.parametrize("end", ["locked", "removed", "new password"])
def test_a_token_ends_with_its_users_access(web, client_as, domain, end):
    member = client_as().user
    client = bearer(tokens.create_token(member.memberships.get(), "Notebook"))
    change = reverse("change-member", args=[domain.team_id, member.pk])
    if end == "locked":
        User.objects.filter(pk=member.pk).update(is_active=False)
    elif end == "removed":
        web.post(change, {"remove": ""})
    else:
        link = web.post(change, {"reset": ""}).context["link"]
        Client().post(link, dict.fromkeys(["new_password1", "new_password2"], "a long and odd phrase"))
    assert client.get(HERE).status_code == 401


def test_on_every_route_a_token_reaches_only_its_own_team(api, domain):
    plant_one_of_everything()
    other = create_domain(create_team("Rival client", Token.objects.earliest("-may_write").membership.user), "Pans")
    for route in ROUTES:
        own = address(route, domain, PLANTED)
        for response in (api.get(own), api.get(own, {"story": PLANTED}), api.post(f"{own}?frozen={PLANTED}")):
            assert not re.search(f"{SECRET}|pans", response.text, re.I), route
        if "slug" in route:
            url = address(route, other)
            assert {api.get(url).status_code, api.post(url).status_code} <= {404, 405}, route


@pytest.mark.parametrize(("role", "may_write"), [(Role.OWNER, False), (Role.VIEWER, True)])
def test_writing_takes_both_the_token_and_the_role(client_as, domain, role, may_write):
    client = bearer(tokens.create_token(client_as(role).user.memberships.get(), "Notebook", may_write=may_write))
    for route in ROUTES:
        response = client.post(
            address(route, domain), {"name": "Pans", "title": "Pans"}, content_type="application/json"
        )
        assert response.status_code in ((202,) if route.endswith("/reports") else (403, 405)), route


def test_the_rate_limit_starts_afresh_each_minute(api, domain, monkeypatch):
    monkeypatch.setattr(tokens, "REQUESTS_PER_MINUTE", 2)
    monkeypatch.setattr("django.utils.timezone.now", lambda: datetime(2024, 1, 2, 9, 0, 45, tzinfo=UTC))
    responses = [api.get(HERE) for _ in range(3)]
    assert ([one.status_code for one in responses], responses[2]["Retry-After"]) == ([200, 200, 429], "15")
    assert tokens.admit(Token.objects.get(), datetime(2024, 1, 2, 9, 1, tzinfo=UTC))


def test_pushing_accounts_for_every_row(api):
    assert api.post("/api/domains", {"name": "Kettles"}, content_type="application/json").json()["slug"] == "kettles"
    post = {"id": 1, "title": "Kettles <b>boil</b>", "url": "https://a.example/1", "published": "2024-01-02 09:00"}
    account = push(api, [post, post, {"author": "Nobody"}, {"title": "Undated"}], "?zone=Europe/Berlin").json()
    assert [account[name] for name in ("read", "added", "duplicates", "skipped", "undated")] == [4, 2, 1, 1, 1]
    assert account["skipped_rows"][0]["row"] == 3
    assert api.get(f"{HERE}/status").json()["busy"]
    assert walk(api, f"{HERE}/articles")[0]["published"] == "2024-01-02T08:00:00Z"
    assert push(api, [post], "?zone=Europe/Berlin").json()["added"] == 0
    assert "Pushed 4 rows through the API, of which 2 were new" in Activity.objects.values_list("sentence", flat=True)


@pytest.mark.parametrize("field", ["parent", "thread"])
def test_a_reply_finds_an_article_that_was_pushed_before(api, domain, field):
    push(api, [{"id": "a", "title": "Kettles boil"}])
    push(api, [{"id": "b", "text": "Mine too", field: "a"}])
    assert domain.articles.get(external_id="b").parent.external_id == "a"


def test_bad_requests_get_one_sentence_and_store_nothing(api, domain, monkeypatch):
    monkeypatch.setattr(pushing, "MOST_ROWS", 1)
    refused = [
        (push(api, [{"title": "One"}, {"title": "Two"}]), "in parts"),
        (push(api, "hello"), "JSON list"),
        (push(api, []), "request"),
        (api.get(f"{HERE}/articles?form=2024-01-01"), "no parameter “form”"),
        (api.get(f"{HERE}/articles?from=soon"), "no valid value"),
        (api.get(f"{HERE}/articles?limit=1001"), "limit"),
        (api.post(f"{HERE}/reports?format=doc"), "must be one of"),
    ]
    for response, words in refused:
        assert (response.status_code, words in response.json()["detail"]) == (400, True), response.text
    assert not domain.sources.exists()


def test_pages_add_up_to_the_export_and_the_report(api, domain, news):
    finish_work(domain)
    selection = Selection(domain)
    assert walk(api, f"{HERE}/articles?order=oldest&limit=3") == list(export.rows(selection))
    assert [day["articles"] for day in walk(api, f"{HERE}/volume?limit=1")] == [4, 3]
    for kind in ("runs", "stories"):
        assert walk(api, f"{HERE}/{kind}?limit=1") == list(LiveContents(selection).rows(kind)) != []


def test_peaks_and_experts(api, domain):
    usual = [record(f"Kettle note {day} {n}", day) for day in range(30) for n in range(3)]
    peak = [record(f"Recall {n}", 28, url=f"https://s{n}.example/a", author="Ada", engagement=9) for n in range(30)]
    add(domain, usual + peak)
    assert api.get(f"{HERE}/experts?q=recall").status_code == 202
    finish_work(domain)
    assert [one["articles"] for one in walk(api, f"{HERE}/peaks")] == [33]
    assert walk(api, f"{HERE}/experts?q=recall")[0]["name"] == "Ada"


def test_a_report_is_a_job_and_then_a_file(api, domain, news):
    job = api.post(f"{HERE}/reports?format=json&q=teapot").json()
    assert (job["state"], job["file"]) == ("waiting", None)
    finish_work(domain)
    report = json.loads(api.get(api.get(job["url"]).json()["file"]).getvalue())
    assert sorted(article["title"] for article in report["articles"]) == sorted(PRIZE)


def test_the_schema_describes_every_route(web):
    assert len(web.get(reverse("openapi")).json()["paths"]) == len(set(ROUTES))


def test_the_pandas_example(live_server, client_as, news, monkeypatch):
    monkeypatch.setenv("TOKEN", tokens.create_token(client_as(Role.VIEWER).user.memberships.get(), "Notebook"))
    monkeypatch.setenv("SERVER", live_server.url)
    monkeypatch.setenv("no_proxy", "*")
    exec(EXAMPLES[0], names := {})
    assert sorted(names["articles"]["title"]) == sorted(
        title for title in RECALL if "recall " in f"{title} ".replace(":", " ")
    )


def test_the_mining_example():
    exec(EXAMPLES[1], names := {})
    assert sorted(sorted(topic.members) for topic in names["topics"]) == [[0, 1, 2], [3, 4, 5]]
