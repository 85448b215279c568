"""The log of who changed what. The middleware notes every request that commits a write, so no view can forget to."""

import re
from collections.abc import Callable
from typing import Any

from django.db import connection, transaction
from django.http import HttpRequest, HttpResponse
from django.utils.text import Truncator

from socialminer.accounts.models import Activity
from socialminer.corpus.models import Domain
from socialminer.web.actions import ACTIONS

# Sessions, tries at a password and the count of a token's requests are no changes.
_WRITE = re.compile(
    r'\s*(INSERT(?: OR \w+)? INTO|UPDATE|DELETE FROM) "?(?!django_session|accounts_attempt|accounts_token)\w'
)
_FIELD = re.compile(r"\{(\w+)\}")


def log_as(request: HttpRequest, sentence: str, domain: Domain | None = None) -> None:
    """For a view that can say more than its line in `ACTIONS` does, or whose route names no domain."""
    request.activity = sentence, domain  # type: ignore[attr-defined]


def may_have_changed(request: HttpRequest) -> bool:
    """Known once `log_changes` has the response."""
    return bool(getattr(request, "may_have_changed", False))


def log_changes(get_response: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    def respond(request: HttpRequest) -> HttpResponse:
        if request.method in ("GET", "HEAD", "OPTIONS"):
            return get_response(request)
        written: list[bool] = []
        committed: list[bool] = []

        def watch(execute: Callable[..., Any], sql: str, params: Any, many: bool, context: dict[str, Any]) -> Any:
            result = execute(sql, params, many, context)
            write = _WRITE.match(sql)
            # SQLite counts the rows of an INSERT with RETURNING only once they are fetched.
            if write and (write[1].startswith("INSERT") or context["cursor"].rowcount):
                written.append(True)
                transaction.on_commit(lambda: committed.append(True))
            return result

        with connection.execute_wrapper(watch):
            response = get_response(request)
        was_refused = response.status_code >= 400 or hasattr(request, "refusal")
        is_described = hasattr(request, "activity")
        request.may_have_changed = (written or is_described) and not was_refused  # type: ignore[attr-defined]
        if (committed or is_described) and not was_refused and request.user.is_authenticated:
            _note(request)
        return response

    return respond


def _note(request: HttpRequest) -> None:
    sentence, domain = getattr(request, "activity", None) or (_sentence(request), None)
    if sentence:
        domain, team = domain or getattr(request, "domain", None), getattr(request, "team", None)
        Activity.objects.create(
            team_id=domain.team_id if domain else team and team.pk,
            username=request.user.get_username(),
            domain_name=domain.name if domain else "",
            sentence=sentence.replace("\0", ""),
        )


def _sentence(request: HttpRequest) -> str | None:
    """Of what was sent, only the fields that the sentence names are kept."""
    name = request.resolver_match.view_name if request.resolver_match else ""
    plain = ACTIONS.get(name, f"Made a change through “{name.replace('-', ' ').replace('_', ' ')}”")
    variants = (f"{name}/{word}" for word in (request.POST.get("action"), *request.POST))
    wording = next((ACTIONS[variant] for variant in variants if variant in ACTIONS), plain)

    def fill(field: re.Match[str]) -> str:
        sent = [str(value) for value in request.POST.getlist(field[1]) or request.FILES.getlist(field[1])]
        return Truncator(", ".join(sent)).chars(120)

    return wording and _FIELD.sub(fill, wording)
