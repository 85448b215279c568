"""A user's tokens, and the API with its documentation."""

from django import forms
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from socialminer.accounts.models import Role
from socialminer.accounts.tokens import create_token, tokens_of
from socialminer.web.activity import log_as
from socialminer.web.api import root
from socialminer.web.routing import absolute_url, page, team_of, user_of


class TokenForm(forms.Form):
    name = forms.CharField(max_length=100, help_text="What will use it, such as a notebook or a dashboard.")
    may_write = forms.BooleanField(label="May also create domains and push articles", required=False)


def tokens(request: HttpRequest) -> HttpResponse:
    membership = team_of(request, Role.VIEWER).memberships.get(user=user_of(request))
    form, secret = TokenForm(request.POST or None), ""
    if form.is_valid():
        name, may_write = form.cleaned_data["name"], form.cleaned_data["may_write"] and membership.role >= Role.ANALYST
        secret = create_token(membership, name, may_write=may_write)
        log_as(request, f"Made the {'read-write' if may_write else 'read-only'} API token “{name}”")
        form = TokenForm()
    context = {
        "form": form,
        "secret": secret,
        "tokens": membership.tokens.order_by("-pk"),
        "may_write": membership.role >= Role.ANALYST,
        "address": absolute_url(request, "api:domains"),
    }
    response = render(request, "accounts/tokens.html", context)
    response["Cache-Control"] = "no-store"
    return response


@require_POST
def revoke(request: HttpRequest, pk: int) -> HttpResponse:
    token = get_object_or_404(tokens_of(user_of(request)), pk=pk)
    team = request.team = token.membership.team  # type: ignore[attr-defined]
    token.delete()
    log_as(request, f"Revoked the API token “{token.name}”")
    response = redirect("tokens")
    response["Location"] += f"?team={team.pk}"
    return response


def documentation(request: HttpRequest) -> HttpResponse:
    return render(request, "accounts/api.html")


def schema(request: HttpRequest) -> HttpResponse:
    return JsonResponse(root.api.get_openapi_schema(path_prefix="/api/"))


urlpatterns = [
    page("account/tokens/", tokens, "tokens"),
    page("account/tokens/<int:pk>/revoke/", revoke, "revoke-token"),
    page("api-docs/", documentation, "api-docs"),
    page("api-docs/openapi.json", schema, "openapi"),
    root.route(),
]
