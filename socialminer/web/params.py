"""Reading small forms that need no Form class."""

from datetime import date

from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.utils.http import url_has_allowed_host_and_scheme

from socialminer.corpus.models import Domain
from socialminer.errors import UserError


def is_htmx(request: HttpRequest) -> bool:
    """Read from the header, since `request.htmx` is untyped, and missing before its middleware has run."""
    return bool(request.headers.get("HX-Request"))


def read_day(request: HttpRequest, name: str) -> date | None:
    text = request.POST.get(name, "").strip()
    try:
        return date.fromisoformat(text) if text else None
    except ValueError:
        raise UserError(f"“{text[:20]}” is not a date.", field=name) from None


def read_number(text: str) -> int | None:
    """None unless it is a whole number that a database can hold."""
    return int(text) if text.isdecimal() and len(text) < 19 else None


def read_ids(values: QueryDict, name: str) -> list[int]:
    numbers = map(read_number, ",".join(values.getlist(name)).split(","))
    return [number for number in numbers if number is not None]


def go_back(request: HttpRequest, domain: Domain, otherwise: str) -> HttpResponse:
    """To the form's `next`, or else to the domain's route of that name."""
    address = request.POST.get("next", "")
    if address.startswith("/") and url_has_allowed_host_and_scheme(address, None):
        return redirect(address)
    return redirect(otherwise, domain.slug)
