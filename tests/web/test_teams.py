"""Members, invitations, password links and the choice of team."""

from datetime import timedelta

import pytest
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from socialminer.accounts.models import Invitation, Role, Team, Token, User
from socialminer.accounts.teams import create_team, first_team
from socialminer.corpus.models import Domain

PASSWORD = "a long and odd phrase"
SIGN_UP = {"username": "ada", "password1": PASSWORD, "password2": PASSWORD}
NEW_PASSWORD = {"new_password1": PASSWORD, "new_password2": PASSWORD}


@pytest.fixture
def owner(client_as):
    return client_as(Role.OWNER)


def invite(client, role=Role.VIEWER):
    return client.post(reverse("team", args=[first_team().pk]), {"invitee": "Ada", "role": role})


def change(client, member, **data):
    return client.post(reverse("change-member", args=[first_team().pk, member.user.pk]), data)


def role_of(client):
    return first_team().memberships.filter(user=client.user).values_list("role", flat=True).first()


def test_an_invitation_admits_one_person(owner, client, domain):
    link = invite(owner).context["link"]
    assert link.split("/")[-2] not in str(Invitation.objects.values())
    assert "already" in owner.post(link).text
    client.post(link, SIGN_UP)
    assert client.get(reverse("outlets", args=[domain.slug])).status_code == 200
    assert User.objects.get(username="ada").memberships.get().role == Role.VIEWER
    assert Client().post(link, SIGN_UP | {"username": "eve"}).status_code == 404


def test_somebody_with_an_account_joins_with_it(owner, client_as):
    outsider = client_as(outsider=True)
    outsider.post(invite(owner, Role.ANALYST).context["link"])
    assert role_of(outsider) == Role.ANALYST


@pytest.mark.parametrize("reason", ["time", "withdrawn", "its sender was removed"])
def test_an_invitation_lapses(owner, client_as, client, reason):
    link = invite(owner, Role.OWNER).context["link"]
    if reason == "time":
        Invitation.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    elif reason == "withdrawn":
        owner.post(reverse("withdraw-invitation", args=[first_team().pk, Invitation.objects.get().pk]))
    else:
        change(client_as(Role.OWNER), owner, remove="")
    assert client.post(link, SIGN_UP).status_code == 404


def test_only_owners_manage_members_and_anybody_may_leave(owner, client_as):
    analyst = client_as(Role.ANALYST)
    refused = [invite(analyst), change(analyst, analyst, role=Role.OWNER), change(analyst, owner, remove="")]
    refused += [change(analyst, owner, reset=""), analyst.post(reverse("create-team"), {"name": "Mine"})]
    refused += [analyst.get(reverse(name)) for name in ("people", "activity")]
    assert {response.status_code for response in refused} == {403}
    change(analyst, analyst, remove="")
    assert role_of(analyst) is None


def test_a_team_keeps_an_owner(owner, client_as):
    administrator = client_as(Role.OWNER, outsider=True, administrator=True)
    lock = administrator.post(reverse("change-person", args=[owner.user.pk]), {"action": "lock"})
    for response in (change(owner, owner, role=Role.VIEWER), change(owner, owner, remove=""), lock):
        assert "needs an owner" in response.text
    assert role_of(owner) == Role.OWNER
    change(owner, client_as(), role=Role.OWNER)
    change(owner, owner, role=Role.VIEWER)
    assert role_of(owner) == Role.VIEWER


def test_a_locked_account_is_logged_out(web, client_as):
    analyst = client_as()
    web.post(reverse("change-person", args=[analyst.user.pk]), {"action": "lock"})
    assert analyst.get(reverse("jobs")).url.startswith(reverse("login"))


def test_a_password_link_works_once(owner, client_as, client):
    member = client_as()
    link = change(owner, member, reset="").context["link"]
    client.post(link, NEW_PASSWORD)
    assert User.objects.get(pk=member.user.pk).check_password(PASSWORD)
    assert member.get(reverse("jobs")).status_code == 302
    assert Client().get(link).status_code == 404


def test_an_owner_cannot_take_over_an_account_that_reaches_further(owner, client_as, client):
    member = client_as()
    link = change(owner, member, reset="").context["link"]
    create_team("Rival client", member.user)
    assert client.post(link, NEW_PASSWORD).status_code == 404
    for target in (member, client_as(administrator=True)):
        assert "You cannot set a new password" in change(owner, target, reset="").text


def test_with_several_teams_a_new_domain_must_name_one(owner, client_as):
    other, foreign = create_team("Rival client", owner.user), create_team("Foreign", client_as().user)
    assert "Choose the team" in owner.post(reverse("example")).text
    assert owner.post(reverse("example"), {"team": foreign.pk}).status_code == 403
    assert not Domain.objects.exists()
    start = owner.get(reverse("start"), {"team": other.pk}).text
    assert start.count(f'name="team" value="{other.pk}"') == start.count('class="card choice"')


def test_a_team_with_domains_cannot_be_deleted(owner, domain):
    assert "still has domains" in owner.post(reverse("change-team", args=[domain.team_id]), {"delete": ""}).text


def test_deleting_a_team_says_what_goes_with_it(owner):
    first_team().alert_targets.create(name="Desk")
    invite(owner)
    assert "with 1 alert target and 1 open invitation?" in owner.get(reverse("team", args=[first_team().pk])).text


def test_sending_a_form_again_makes_no_second_invitation_token_or_team(web):
    for _ in range(2):
        replies = [invite(web), web.post(reverse("tokens"), {"name": "Notebook", "team": first_team().pk})]
        replies.append(web.post(reverse("create-team"), {"name": "Client B"}))
    assert [reply["X-Refused-Field"] for reply in replies] == ["invitee", "name", "name"]
    assert [model.objects.count() for model in (Invitation, Token, Team)] == [1, 1, 2]


def test_joining_closes_every_invitation_for_that_person(owner, client):
    page = reverse("team", args=[first_team().pk])
    names = ("Ada Lovelace", "ADA@client.example", "Bo")
    links = [owner.post(page, {"invitee": name, "role": Role.VIEWER}).context["link"] for name in names]
    client.post(links[0], SIGN_UP | {"email": "ada@client.example"})
    assert [Client().get(link).status_code for link in links] == [404, 404, 200]
    assert "ada is in this team already" in owner.post(page, {"invitee": "ada@client.example", "role": 1}).text


def test_a_viewer_is_not_offered_a_new_domain(client_as, domain):
    for role, is_offered in ((Role.VIEWER, False), (Role.ANALYST, True)):
        client = client_as(role)
        for address in (reverse("home"), reverse("outlets", args=[domain.slug])):
            assert ("New domain" in client.get(address).text) == is_offered
    assert client_as(Role.VIEWER).get(reverse("start")).url == reverse("home")


def test_whoever_has_no_domain_to_see_is_told_why(owner, client_as):
    viewer = client_as(Role.VIEWER)
    assert "You are a viewer in My team" in viewer.get(reverse("home"), follow=True).text
    change(owner, viewer, remove="")
    assert "You are in no team" in viewer.get(reverse("home"), follow=True).text
