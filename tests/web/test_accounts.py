from datetime import timedelta

import pytest
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from socialminer.accounts import throttle
from socialminer.accounts.models import Attempt, User
from socialminer.accounts.owner import create_owner, owner_token

PASSWORD = "a long and odd phrase"
SIGN_UP = {"username": "ada", "password1": PASSWORD, "password2": PASSWORD}


@pytest.fixture
def ada(db):
    return create_owner(owner_token(), "ada", PASSWORD)


def log_in(client, password=PASSWORD, **extra):
    return client.post(reverse("login"), {"username": "ada", "password": password}, **extra)


def test_the_link_creates_the_owner_once(client, db):
    link = reverse("owner", args=[owner_token()])
    assert owner_token() not in client.get(reverse("login")).text
    assert "What do you want to study?" in client.post(link, SIGN_UP, follow=True).text
    assert Client().post(link, SIGN_UP | {"username": "eve"}).status_code == 404
    assert User.objects.get().is_superuser


def test_a_wrong_link_or_weak_password_creates_nobody(client, db):
    assert client.post(reverse("owner", args=["guess"]), SIGN_UP).status_code == 404
    weak = SIGN_UP | {"password1": "password", "password2": "password"}
    assert "too common" in client.post(reverse("owner", args=[owner_token()]), weak).text
    assert not User.objects.exists()


@pytest.mark.parametrize(("wanted", "reached"), [("/new/", "/new/"), ("https://elsewhere.example/", "/")])
def test_login_leads_on_only_within_the_site(client, ada, wanted, reached):
    assert log_in(client, query_params={"next": wanted}).url == reached


def test_guessing_is_paused_for_that_address_alone(client, ada):
    for _ in range(throttle.FROM_ONE_PLACE):
        assert "do not match" in log_in(client, "guess").text
    assert "Too many attempts" in log_in(client).text
    assert log_in(client, REMOTE_ADDR="192.0.2.1").status_code == 302
    Attempt.objects.update(at=timezone.now() - timedelta(minutes=throttle.WINDOW_MINUTES))
    assert log_in(Client()).status_code == 302


def test_guessing_from_many_addresses_is_paused_but_not_for_a_known_browser(client, ada, monkeypatch):
    monkeypatch.setattr(throttle, "FROM_EVERYWHERE", 3)
    log_in(client)
    client.post(reverse("logout"))
    for n in range(3):
        log_in(Client(), "guess", REMOTE_ADDR=f"192.0.2.{n}")
    assert "Too many attempts" in log_in(Client()).text
    assert log_in(client).status_code == 302


def test_a_new_password_ends_other_logins(client, ada):
    other = Client()
    log_in(client), log_in(other)
    new = {"old_password": PASSWORD, "new_password1": "another odd phrase", "new_password2": "another odd phrase"}
    client.post(reverse("password"), new)
    assert (client.get(reverse("start")).status_code, other.get(reverse("start")).status_code) == (200, 302)


def test_an_open_browser_cannot_go_on_guessing_at_the_password(web):
    guess = {"action": "email", "email": "thief@example.com", "password": "wrong"}
    answers = [web.post(reverse("password"), guess, follow=True).text for _ in range(11)]
    assert "not your password" in answers[9]
    assert "Too many attempts" in answers[10]


def test_logging_out(web):
    web.post(reverse("logout"))
    assert web.get(reverse("start")).status_code == 302


def test_only_the_right_password_learns_that_an_account_is_locked(client, ada):
    User.objects.update(is_active=False)
    assert "do not match" in log_in(client, "guess").text
    assert "This account is locked" in log_in(client).text
