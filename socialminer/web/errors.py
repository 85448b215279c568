"""Error pages. Each says what happened in one sentence."""

from django.core.exceptions import DisallowedHost, RequestDataTooBig, TooManyFieldsSent, TooManyFilesSent
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.template.loader import render_to_string

from socialminer.web.forms import is_htmx


def error_page(request: HttpRequest, status: int, heading: str, sentence: str) -> HttpResponse:
    if request.path.startswith("/api/"):
        return JsonResponse({"detail": sentence}, status=status)
    if is_htmx(request):
        return HttpResponse(sentence, "text/plain; charset=utf-8", status)  # app.js shows it over the page.
    context = {"heading": heading, "sentence": sentence}
    user = getattr(request, "user", None)
    # After a server error the database may be what failed, and the side navigation reads it.
    if status < 500 and user and user.is_authenticated:
        return render(request, "error.html", context, status=status)
    return HttpResponse(render_to_string("error_alone.html", context), status=status)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    sentence = "The request could not be understood."
    if isinstance(exception, DisallowedHost):
        sentence = "This server does not answer to that address. Its administrator can set SOCIALMINER_URL to it."
    elif isinstance(exception, RequestDataTooBig | TooManyFieldsSent | TooManyFilesSent):
        sentence = "That is more than one form may carry. Send it in smaller parts."
    return error_page(request, 400, "That did not work", sentence)


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return error_page(request, 403, "Not allowed", str(exception) or "Your role does not allow this.")


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    return error_page(
        request, 403, "The form has expired", "Nothing was changed. Go back, reload the page and try again."
    )


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return error_page(request, 404, "Page not found", "There is nothing at this address. It may have been removed.")


def server_error(request: HttpRequest) -> HttpResponse:
    return error_page(request, 500, "Something went wrong", "The fault is ours, and the server's log has the details.")
