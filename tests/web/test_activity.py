import pytest
from django.urls import reverse

from socialminer.accounts.models import Activity, Role
from socialminer.web.activity import ACTIONS
from tests.web.routes import all_routes

# Only committed writes count, and an ordinary test never commits.
commits = pytest.mark.django_db(transaction=True)


def log():
    return list(Activity.objects.order_by("pk").values_list("username", "domain_name", "sentence"))


@commits
def test_changes_are_logged_and_refusals_are_not(web, client_as, domain, monkeypatch):
    rivals, rival = reverse("rivals", args=[domain.slug]), {"name": "Pans", "query": "pans", "own": "kettles"}
    web.post(rivals, rival)
    web.post(rivals, rival)
    client_as(Role.VIEWER).post(rivals, rival | {"name": "Pots"})
    web.post(reverse("retry", args=[domain.slug]))
    monkeypatch.delitem(ACTIONS, "rivals")
    web.post(rivals, rival | {"name": "Woks"})
    assert log() == [
        ("user0", "Kettles", "Added the rival “Pans”"),
        ("user0", "Kettles", "Made a change through “rivals”"),
    ]
    assert "Added the rival" in client_as(Role.OWNER).get(reverse("activity"), {"q": "kettles pans"}).text
    assert "Added the rival" not in client_as(Role.OWNER, outsider=True).get(reverse("activity")).text


@commits
def test_no_secret_is_logged(web, domain):
    link = web.post(reverse("team", args=[domain.team_id]), {"invitee": "Ada", "role": Role.VIEWER}).context["link"]
    web.post(reverse("keys"), {"service": "bluesky", "identifier": "ada.example", "password": "hush-hush"})
    assert [sentence for _, _, sentence in log()] == ["Invited Ada as viewer", "Saved a key for bluesky"]
    assert link.split("/")[-2] not in str(Activity.objects.values())


def test_every_wording_belongs_to_a_route():
    assert {key.partition("/")[0] for key in ACTIONS} <= {name for _, name in all_routes()}
