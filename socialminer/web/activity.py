"""The log of who changed what. The middleware notes every request that commits a write, so no view can forget to."""

import re
from collections.abc import Callable
from typing import Any

from django.db import connection, transaction
from django.http import HttpRequest, HttpResponse
from django.utils.text import Truncator

from socialminer.accounts.models import Activity
from socialminer.corpus.models import Domain

# Sessions, tries at a password and the count of a token's requests are no changes.
_WRITE = re.compile(
    r'\s*(INSERT(?: OR \w+)? INTO|UPDATE|DELETE FROM) "?(?!django_session|accounts_attempt|accounts_token)\w'
)
_FIELD = re.compile(r"\{(\w+)\}")

# How the log words a change, by route. A route that is missing here is still logged, under its name.
# "route/word" applies when the form's `action` is that word, or it has a field of that name. {field} quotes a field of
# the form, so it must never name a secret. None is for what changes nothing that others see.
ACTIONS: dict[str, str | None] = {
    "login": None,
    "api:reports": None,
    "owner": "Created the first account",
    "password": "Changed their password",
    "password/email": "Changed their e-mail address",
    "forgotten": None,
    "example": "Opened the example",
    "settings": None,  # Its view names what changed.
    "erase-author": "Erased an author",
    "delete-domain": "Deleted the domain",
    "data": "Changed how long articles are kept",
    "retry": "Retried the failed jobs",
    "retry/dismiss": "Dismissed the failed jobs",
    "study-again": None,
    "person-own": "Changed whether an account is the client’s own",
    "start-file": "Created a domain from {files}",
    "import-upload": "Uploaded {files}",
    "import-check": "Imported a file after checking its columns",
    "import-discard": "Discarded an uploaded file",
    "import-undo": "Undid an import",
    "import-remove": "Removed a repeated or refused upload from the list",
    "import-forget": "Removed a saved column layout",
    "monitor": "Began to monitor “{name}”",
    "monitor-preview": None,
    "monitor-sample": None,
    "sources-add": "Added feeds",
    "sources-add/service": "Added the service {service}",
    "sources-schedule": "Changed the schedule",
    "sources-schedule/start": "Started monitoring",
    "sources-schedule/poll": "Polled the sources",
    "source-change": "Changed a source",
    "rejected": "Rejected articles again",
    "rejected/keep": "Kept rejected articles",
    "keys": "Saved a key for {service}",
    "key-test": None,
    "key-remove": "Removed a service key",
    "query": "Saved a new version of the query: {reason}",
    "explore-read": None,
    "explore-share": None,
    "explore-act": "Marked articles ({action})",
    "delete-note": "Deleted a note on an article",
    "save-search": "Saved the search “{name}”",
    "explore-remove": "Removed a saved search or a tag",
    "report-tag": "Chose whether reports show a tag",
    "source-brand": "Said which brand a file is for",
    "rivals": "Added the rival “{name}”",
    "rival": "Changed the rival “{name}”",
    "make-own-brand": "Made “{name}” the own brand",
    "remove-rival": "Removed a rival",
    "add-milestone": "Marked {day} as “{name}”",
    "remove-milestone": "Removed a milestone",
    "edits": "Added the stop words {words}",
    "undo-edit": "Undid an edit",
    "rename-story": "Renamed a story to “{name}”",
    "mute-story": "Muted a story",
    "mute-story/unmute": "Unmuted a story",
    "split-story": "Split “{name}” off a story",
    "merge-story": "Merged two stories",
    "move-articles": "Moved articles to another story",
    "ticked-articles": "Hid articles",
    "hide-outlet": "Hid an outlet",
    "take-window-advice": "Took the suggested window",
    "pin-note": "Pinned a note to {day}",
    "change-note": "Changed the note pinned to {day}",
    "unpin-note": "Removed a pinned note",
    "selection-topics": None,
    "selection-topic": "Made the story “{name}” from a topic",
    "opinion-judge": "Corrected a sentiment",
    "opinion-check": "Checked the sentiment of a sample",
    "opinion-rater": "Changed the sentiment rater",
    "layout-create": "Saved the report layout “{title}”",
    "layout-save": "Changed the report layout “{title}”",
    "layout-findings": "Wrote findings in a report",
    "layout-delete": "Deleted a report layout",
    "report-freeze": "Froze a report",
    "frozen-delete": "Deleted a frozen report",
    "frozen-share": "Made a share link to a report",
    "frozen-revoke": "Revoked a share link",
    "alerts": "Changed the alerts",
    "resend": "Sent a message again",
    "schedule-new": "Scheduled a {cadence} mailing",
    "schedule": "Changed a scheduled mailing",
    "schedule/delete": "Deleted a scheduled mailing",
    "draft": "Approved a report for sending",
    "draft/discard": "Held back a scheduled report",
    "draft/findings": "Saved a scheduled report as a layout",
    "mail": "Changed the mail server",
    "targets": "Added the alert target “{name}”",
    "target-edit": "Changed the alert target “{name}”",
    "target": None,
    "target/delete": "Removed an alert target",
}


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
