"""The API as a whole. Every error is {"detail": one sentence}."""

from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import PermissionDenied, RequestDataTooBig
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.urls import URLResolver, path
from ninja import NinjaAPI
from ninja.errors import AuthenticationError, Throttled, ValidationError

from socialminer.accounts.tokens import REQUESTS_PER_MINUTE
from socialminer.corpus.select.index import TooBusy
from socialminer.errors import UserError
from socialminer.web.api import corpus, reports, results
from socialminer.web.api.access import BearerToken

# The schema and its page are served among the other pages, behind the login.
api = NinjaAPI(
    title="Social Miner",
    version="1",
    description=f"Give Authorize a token. Each may send {REQUESTS_PER_MINUTE} requests a minute.",
    auth=BearerToken(),
    urls_namespace="api",
    openapi_url=None,
)
api.add_router("", corpus.router)
api.add_router("", results.router)
api.add_router("", reports.router)


def _refuse(request: HttpRequest, error: Exception) -> HttpResponse:
    headers = {}
    match error:
        case AuthenticationError():
            status, detail = 401, "Send a valid token, as “Authorization: Bearer TOKEN”."
            headers["WWW-Authenticate"] = "Bearer"
        case Throttled():
            status, detail = 429, f"A token may send {REQUESTS_PER_MINUTE} requests a minute."
            headers["Retry-After"] = str(error.wait)
        case TooBusy():
            status, detail = 429, str(error)
            headers["Retry-After"] = "10"
        case ValidationError():
            status, detail = 400, f"“{error.errors[0]['loc'][-1]}”: {error.errors[0]['msg']}."
        case Http404():
            status, detail = 404, "There is nothing at this address for this token."
        case _:
            status, detail = 403 if isinstance(error, PermissionDenied) else 400, str(error)
    return JsonResponse({"detail": detail}, status=status, headers=headers)


for _error in (
    AuthenticationError,
    Throttled,
    ValidationError,
    Http404,
    PermissionDenied,
    RequestDataTooBig,
    UserError,
):
    api.add_exception_handler(_error, _refuse)  # type: ignore[arg-type]


def route() -> URLResolver:
    """A token stands in for the login, and a browser's cookie counts for nothing here."""
    patterns, app, namespace = api.urls
    for pattern in patterns:
        login_not_required(pattern.callback)  # type: ignore[type-var]
    return path("api/", (patterns, app, namespace))
