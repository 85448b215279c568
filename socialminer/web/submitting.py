"""What holds for every form: sent twice it runs once, and when it is refused the user is back at it."""

import hashlib
import json
import threading
import time
from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.http import url_has_allowed_host_and_scheme

from socialminer.errors import UserError
from socialminer.web.activity import may_have_changed
from socialminer.web.errors import error_page
from socialminer.web.forms import is_htmx

MOST_REMEMBERED = 500
LONGEST_WAIT = 60  # Seconds that a repeat waits for the reply to the first.
# A reply that is a page can be reloaded for as long as its tab is open. One that leads elsewhere cannot.
PAGE_SECONDS, REDIRECT_SECONDS = 24 * 3600, 300


@dataclass
class _Submission:
    browser: str
    answered: threading.Event = field(default_factory=threading.Event)
    reply: HttpResponse | None = None  # None if it changed nothing, so that it may as well run again.
    expires: float = float("inf")


class SubmitOnce:
    """A form that is sent again from the same page with the same values gets the first reply, and does not run.

    Django masks the CSRF token afresh for each page, so the token tells one showing of a form from the next. Replies
    are kept in the web server's memory and never in the store, because some show a secret or set a login's cookie.
    """

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response
        self._submissions: dict[str, _Submission] = {}
        self._lock = threading.Lock()

    def __call__(self, request: HttpRequest) -> HttpResponse:
        if request.method != "POST" or request.path.startswith("/api/") or "csrfmiddlewaretoken" not in request.POST:
            return self.get_response(request)
        key, mine = _fingerprint(request), _Submission(request.COOKIES.get(settings.CSRF_COOKIE_NAME, ""))
        while (first := self._enter(key, mine)) is not mine:
            if not first.answered.wait(LONGEST_WAIT):
                sentence = "This form was sent before, and that is still being worked on. It will be done only once."
                return error_page(request, 409, "Still working", sentence)
            if first.reply:
                return deepcopy(first.reply)
        try:
            response = self.get_response(request)
            if may_have_changed(request) and not response.streaming:
                self._remember(mine, request, response)
            return response
        finally:
            mine.expires = mine.expires if mine.reply else 0
            mine.answered.set()

    def _enter(self, key: str, submission: _Submission) -> _Submission:
        """The submission that counts for this key: an earlier one, or else this."""
        with self._lock:
            current = [(k, other) for k, other in self._submissions.items() if other.expires > time.monotonic()]
            self._submissions = dict(current[-MOST_REMEMBERED:])
            return self._submissions.setdefault(key, submission)

    def _remember(self, submission: _Submission, request: HttpRequest, response: HttpResponse) -> None:
        with self._lock:
            # After Mute, Unmute and Back, a second Mute from the first page is meant.
            for other in self._submissions.values():
                if other.browser == submission.browser and other.reply and _leads_away(other.reply):
                    other.expires = 0
        submission.reply = deepcopy(response)
        if _leads_away(response):
            submission.expires = time.monotonic() + REDIRECT_SECONDS
        elif not is_htmx(request) and response.content.lstrip().lower().startswith(b"<!doctype"):
            submission.expires = time.monotonic() + PAGE_SECONDS
        else:
            submission.expires = 0  # The page stays, and may send the same again: a text changed and changed back.


def _leads_away(response: HttpResponse) -> bool:
    return "Location" in response or "HX-Redirect" in response


def _fingerprint(request: HttpRequest) -> str:
    files = []
    for name, uploads in request.FILES.lists():
        for upload in uploads:
            files.append((name, upload.name, hashlib.file_digest(upload.file, "sha256").hexdigest()))  # type: ignore[call-overload]
            upload.seek(0)
    sender = [request.COOKIES.get(name) for name in (settings.SESSION_COOKIE_NAME, settings.CSRF_COOKIE_NAME)]
    sent = [sender, request.get_full_path(), is_htmx(request), list(request.POST.lists()), files]
    return hashlib.sha256(json.dumps(sent).encode()).hexdigest()


def refuse(request: HttpRequest, error: UserError) -> HttpResponse:
    """Back to the page whose form sent this. There, forms.js puts back what was typed and shows the error beside it."""
    request.refusal = error  # type: ignore[attr-defined]  # The activity log leaves it out.
    origin = request.headers.get("Referer", "")
    if not is_htmx(request) and _has_form_at(origin, request):
        messages.error(request, str(error), extra_tags=error.field)
        return redirect(origin)
    response = error_page(request, 400, "That did not work", str(error))
    if error.field:
        response["X-Refused-Field"] = error.field
    return response


def log_in_first(request: HttpRequest) -> HttpResponse:
    """For a form that arrives after its login has ended. The login leads back to the page that holds the form."""
    origin = request.headers.get("Referer", "")
    back = urlsplit(origin)._replace(scheme="", netloc="").geturl() if _has_form_at(origin, request) else "/"
    return redirect_to_login(back)


def _has_form_at(origin: str, request: HttpRequest) -> bool:
    if not url_has_allowed_host_and_scheme(origin, request.get_host()):
        return False
    # A form that is sent by GET narrows its own page. Returning to the very same address would never end.
    before, now = urlsplit(origin), urlsplit(request.get_full_path())
    return request.method == "POST" or (before.path == now.path and before.query != now.query)
