from collections.abc import Callable
from contextlib import nullcontext
from typing import Any

from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin

from socialminer.corpus.select import index
from socialminer.corpus.select.request_cache import request_cache
from socialminer.errors import UserError
from socialminer.web.errors import error_page
from socialminer.web.forms import is_htmx
from socialminer.web.submitting import log_in_first, refuse

# Inline styles are allowed because Plotly writes its own. They can load nothing from elsewhere.
CONTENT_SECURITY_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; "
    "connect-src 'self'; frame-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'self'"
)
# How long a request may search. Saving a query searches several times over, and a reload cannot go on with that.
SECONDS_TO_READ, SECONDS_TO_CHANGE = 10, 30


def protective_headers(get_response: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    def respond(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response.headers.setdefault("Content-Security-Policy", CONTENT_SECURITY_POLICY)
        response.headers.setdefault("Cache-Control", "private, no-cache")
        return response

    return respond


def read_once(get_response: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    def respond(request: HttpRequest) -> HttpResponse:
        with request_cache() if request.method == "GET" else nullcontext():
            return get_response(request)

    return respond


def limit_searches(get_response: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    def respond(request: HttpRequest) -> HttpResponse:
        seconds = SECONDS_TO_READ if request.method in ("GET", "HEAD") else SECONDS_TO_CHANGE
        is_abandoned = request.META.get("waitress.client_disconnected", lambda: False)
        # The API knows its user only once the view has read the token.
        with index.limited(index.Allowance(seconds, lambda: request.user.pk, is_abandoned)):
            return get_response(request)

    return respond


class LoginRequired(LoginRequiredMiddleware):
    def handle_no_permission(self, request: HttpRequest, view_func: Any) -> Any:
        # Following a redirect, htmx would put the login page inside the element that asked.
        if is_htmx(request):
            return HttpResponse(status=401, headers={"HX-Refresh": "true"})
        if request.method == "POST":
            return log_in_first(request)
        return super().handle_no_permission(request, view_func)


class ShowUserErrors(MiddlewareMixin):
    """A view may let a UserError go: it is shown on the page that sent the form, or else on a page of its own."""

    def process_view(self, request: HttpRequest, *_: Any) -> HttpResponse | None:
        # PostgreSQL refuses the character in any query.
        if "%00" in request.get_full_path():
            return error_page(request, 400, "That did not work", "The address holds a NUL character.")
        return None

    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        if not isinstance(exception, UserError):
            return None
        return refuse(request, exception)
