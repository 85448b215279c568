"""Teams, their members and invitations; every account on the server; and the log of who changed what."""

from django import forms
from django.contrib import messages
from django.core.exceptions import PermissionDenied, ValidationError
from django.core.paginator import Paginator
from django.core.validators import validate_email
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from socialminer.accounts import invitations, resets, teams
from socialminer.accounts.models import Activity, Role, Team, User
from socialminer.accounts.teams import change_account, managed_by
from socialminer.errors import UserError
from socialminer.operations.teams import belongings_of, effects_of_leaving, leave
from socialminer.web.account_mail import can_mail_links, mail_invitation
from socialminer.web.activity import log_as
from socialminer.web.routing import absolute_url, page, user_of

PAGE_SIZE = 50
_CHANGES = {
    "lock": ({"is_active": False}, "Locked the account of {}"),
    "unlock": ({"is_active": True}, "Unlocked the account of {}"),
    "promote": ({"is_superuser": True}, "Made {} an administrator"),
    "demote": ({"is_superuser": False}, "Ended the administrator's rights of {}"),
}


class RoleForm(forms.Form):
    role = forms.TypedChoiceField(choices=Role.choices, coerce=lambda value: Role(int(value)), initial=Role.ANALYST)


class InvitationForm(RoleForm):
    invitee = forms.CharField(label="Name or e-mail address", max_length=254)


def all_teams(request: HttpRequest) -> HttpResponse:
    visible = _visible(user_of(request)).order_by("name")
    if not user_of(request).is_superuser and len(visible) == 1:
        return redirect("team", visible[0].pk)
    rows = [(team, team.memberships.filter(user=user_of(request)).first()) for team in visible]
    return render(request, "teams/teams.html", {"rows": rows})


@require_POST
def create(request: HttpRequest) -> HttpResponse:
    team = request.team = teams.create_team(request.POST.get("name", ""), user_of(request))  # type: ignore[attr-defined]
    log_as(request, f"Created the team “{team.name}”")
    return redirect("team", team.pk)


def team_page(request: HttpRequest, pk: int) -> HttpResponse:
    user = user_of(request)
    team = _open(request, pk, to_change=request.method == "POST")
    form = InvitationForm(request.POST or None)
    if form.is_valid():
        invitee, role = form.cleaned_data["invitee"], form.cleaned_data["role"]
        link = absolute_url(request, "join", invitations.invite(team, invitee, role, user))
        log_as(request, f"Invited {invitee} as {role.label.lower()}")
        if "@" in invitee and can_mail_links():
            _mail(request, invitee, team, link)
        return show_link(request, f"Invitation for {invitee}", link, invitations.LIFETIME.days, team)
    manages = teams.managed_by(user).contains(team)
    members = team.memberships.select_related("user").order_by("-role", "user__username")
    context = {
        "team": team,
        "manages": manages,
        "members": [
            (one, one.user != user and resets.may_reset(user, one.user), effects_of_leaving(one, by=user))
            for one in members
        ],
        "belongings": belongings_of(team) if manages else "",
        "invitations": list(filter(invitations.is_open, team.invitations.order_by("pk"))) if manages else [],
        "form": form,
        "roles": Role.choices,
        "can_mail": can_mail_links(),
    }
    return render(request, "teams/team.html", context)


@require_POST
def change(request: HttpRequest, pk: int) -> HttpResponse:
    team = _open(request, pk)
    if "delete" in request.POST:
        teams.delete_team(team)
        log_as(request, f"Deleted the team “{team.name}”")
        return redirect("teams")
    before = team.name
    teams.rename_team(team, request.POST.get("name", ""))
    log_as(request, f"Renamed the team “{before}” to “{team.name}”")
    return redirect("team", pk)


@require_POST
def change_member(request: HttpRequest, pk: int, user: int) -> HttpResponse:
    is_leaving = user == request.user.pk and "remove" in request.POST
    membership = get_object_or_404(_open(request, pk, to_change=not is_leaving).memberships, user=user)
    name, form = membership.user.username, RoleForm(request.POST)
    if "reset" in request.POST:
        return show_reset_link(request, membership.user, membership.team)
    if "remove" in request.POST:
        leave(membership, by=user_of(request))
        log_as(request, "Left the team" if is_leaving else f"Removed {name} from the team")
    elif form.is_valid():
        teams.set_role(membership, role := form.cleaned_data["role"])
        log_as(request, f"Gave {name} the role of {role.label.lower()}")
        messages.success(request, f"{name} now has the role of {role.label.lower()}.")
    return redirect("teams") if is_leaving else redirect("team", pk)


@require_POST
def withdraw(request: HttpRequest, pk: int, invitation: int) -> HttpResponse:
    withdrawn = get_object_or_404(_open(request, pk).invitations, pk=invitation)
    withdrawn.delete()
    log_as(request, f"Withdrew the invitation for {withdrawn.invitee}")
    return redirect("team", pk)


def show_reset_link(request: HttpRequest, user: User, team: Team | None = None) -> HttpResponse:
    if not resets.may_reset(user_of(request), user) or user == request.user:
        raise UserError(f"You cannot set a new password for {user.username}; an administrator of this server can.")
    log_as(request, f"Made a link that sets the password of {user.username}")
    link = absolute_url(request, "reset-password", resets.reset_token(user, user_of(request)))
    return show_link(request, f"New password for {user.username}", link, resets.LIFETIME.days, team)


def show_link(request: HttpRequest, heading: str, link: str, days: int, team: Team | None) -> HttpResponse:
    response = render(request, "teams/link.html", {"heading": heading, "link": link, "days": days, "team": team})
    response["Cache-Control"] = "no-store"
    return response


def _mail(request: HttpRequest, address: str, team: Team, link: str) -> None:
    try:
        validate_email(address)
        mail_invitation(address, team, user_of(request), link)
    except ValidationError:
        messages.warning(request, f"No mail was sent: “{address}” is not an e-mail address.")
    except UserError as error:
        messages.warning(request, f"No mail was sent. {error}")
    else:
        messages.success(request, f"The link was mailed to {address}.")


def _visible(user: User) -> QuerySet[Team]:
    return teams.managed_by(user) if user.is_superuser else teams.teams_of(user)


def _open(request: HttpRequest, pk: int, *, to_change: bool = True) -> Team:
    user = user_of(request)
    team = get_object_or_404(_visible(user), pk=pk)
    if to_change and not teams.managed_by(user).contains(team):
        raise PermissionDenied("This needs the role of owner.")
    request.team = team  # type: ignore[attr-defined]
    return team


def people(request: HttpRequest) -> HttpResponse:
    users = User.objects.prefetch_related("memberships__team").order_by("-is_active", "username")
    return render(request, "teams/people.html", {"page": Paginator(users, PAGE_SIZE).get_page(request.GET.get("page"))})


@require_POST
def change_person(request: HttpRequest, pk: int) -> HttpResponse:
    user, action = get_object_or_404(User, pk=pk), request.POST.get("action", "")
    if action == "reset":
        return show_reset_link(request, user)
    if action not in _CHANGES or user == request.user:
        raise UserError("That change cannot be made to this account.")
    flags, sentence = _CHANGES[action]
    change_account(user, **flags)
    log_as(request, sentence.format(user.username))
    return redirect("people")


def activity(request: HttpRequest) -> HttpResponse:
    user, teams = user_of(request), managed_by(user_of(request))
    if not (teams or user.is_superuser):
        raise PermissionDenied("Only a team’s owners may read its log.")
    entries = Activity.objects.all() if user.is_superuser else Activity.objects.filter(team__in=teams)
    search = request.GET.get("q", "").strip()[:200]
    for word in search.split():
        columns = ("username", "domain_name", "sentence", "team__name")
        entries = entries.filter(Q(*((f"{column}__icontains", word) for column in columns), _connector=Q.OR))
    shown = Paginator(entries.select_related("team").order_by("-pk"), PAGE_SIZE).get_page(request.GET.get("page"))
    return render(request, "teams/activity.html", {"page": shown, "search": search})


urlpatterns = [
    page("teams/", all_teams, "teams"),
    page("teams/new/", create, "create-team", administrators=True),
    page("teams/<int:pk>/", team_page, "team"),
    page("teams/<int:pk>/change/", change, "change-team"),
    page("teams/<int:pk>/members/<int:user>/", change_member, "change-member"),
    page("teams/<int:pk>/invitations/<int:invitation>/withdraw/", withdraw, "withdraw-invitation"),
    page("people/", people, "people", administrators=True),
    page("people/<int:pk>/", change_person, "change-person", administrators=True),
    page("activity/", activity, "activity"),
]
