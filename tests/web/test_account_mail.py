"""Invitations and password links, through a real mail server on loopback."""

import re

import pytest
from django.urls import reverse

from socialminer.accounts.models import Role, User
from socialminer.jobs.models import Job
from socialminer.jobs.worker import finish
from socialminer.web.work import MAIL_RESET
from tests.web.test_alerts import inbox  # noqa: F401
from tests.web.test_teams import NEW_PASSWORD, PASSWORD, SIGN_UP

SERVER = "https://miner.agency.example"


@pytest.fixture
def links(inbox, settings):  # noqa: F811
    """Delivers what is waiting, and gives the path of the link in each message."""
    settings.PUBLIC_URL = SERVER

    def read():
        assert not finish([MAIL_RESET], Job.objects.all())
        return [re.search(rf"{SERVER}(\S+)", message.get_body(["plain"]).get_content())[1] for message in inbox]

    return read


def test_an_invitation_to_an_address_is_mailed(web, client, domain, links):
    web.post(reverse("team", args=[domain.team_id]), {"invitee": "ada@client.example", "role": Role.VIEWER})
    client.post(links()[0], SIGN_UP | {"email": "ada@client.example"})
    assert User.objects.get(email="ada@client.example").memberships.get().team == domain.team


def test_a_forgotten_password_is_mailed_once_and_tells_no_names(client, links, monkeypatch):
    monkeypatch.setattr("socialminer.web.account_mail.MINUTES_BETWEEN_RESETS", 10**9)
    User.objects.create_user("ada", "ada@client.example")
    replies = set()
    for name in ("nobody", "ADA@client.example", "ada"):
        replies.add(str(*client.post(reverse("forgotten"), {"name": name}, follow=True).context["messages"]))
        links()
    assert len(replies) == len(links()) == 1
    client.post(links()[0], NEW_PASSWORD)
    assert User.objects.get().check_password(PASSWORD)


def test_nothing_is_mailed_without_the_servers_own_address(client, links, settings):
    settings.PUBLIC_URL = ""
    User.objects.create_user("ada", "ada@client.example")
    assert "changepassword" in client.post(reverse("forgotten"), {"name": "ada"}).text
    assert not links()


@pytest.mark.parametrize(("password", "saved"), [("guess", ""), (PASSWORD, "ada@client.example")])
def test_changing_the_address_takes_the_password(client, db, password, saved):
    client.force_login(User.objects.create_user("ada", password=PASSWORD))
    client.post(reverse("password"), {"action": "email", "email": "ada@client.example", "password": password})
    assert User.objects.get().email == saved
