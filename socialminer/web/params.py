"""Reading small forms that need no Form class."""

from datetime import date

from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.utils.http import url_has_allowed_host_and_scheme

from socialminer.corpus.models import Domain
from socialminer.errors import UserError


def read_day(request: HttpRequest, name: str) -> date | None:
    text = request.POST.get(name, "").strip()
    try:
        return date.fromisoformat(text) if text else None
    except ValueError:
        raise UserError(f"“{text[:20]}” is not a date.") from None


def read_ids(values: QueryDict, name: str) -> list[int]:
    texts = ",".join(values.getlist(name)).split(",")
    return [int(text) for text in texts if text.isdecimal() and len(text) < 19]


def go_back(request: HttpRequest, domain: Domain, otherwise: str) -> HttpResponse:
    """To the form's `next`, or else to the domain's route of that name."""
    address = request.POST.get("next", "")
    if address.startswith("/") and url_has_allowed_host_and_scheme(address, None):
        return redirect(address)
    return redirect(otherwise, domain.slug)
