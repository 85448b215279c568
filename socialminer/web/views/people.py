"""Every account on the server, for its administrators, and the log of who changed what."""

from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from socialminer.accounts.models import Activity, User
from socialminer.accounts.teams import change_account, managed_by
from socialminer.errors import UserError
from socialminer.web.activity import log_as
from socialminer.web.routing import page, user_of
from socialminer.web.views.teams import show_reset_link

PAGE_SIZE = 50
_CHANGES = {
    "lock": ({"is_active": False}, "Locked the account of {}"),
    "unlock": ({"is_active": True}, "Unlocked the account of {}"),
    "promote": ({"is_superuser": True}, "Made {} an administrator"),
    "demote": ({"is_superuser": False}, "Ended the administrator's rights of {}"),
}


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
    page("people/", people, "people", administrators=True),
    page("people/<int:pk>/", change_person, "change-person", administrators=True),
    page("activity/", activity, "activity"),
]
