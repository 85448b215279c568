"""What several pages' forms share, and reading small forms that need no Form class."""

from datetime import date
from functools import cache
from typing import Any
from zoneinfo import available_timezones

from django import forms
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.utils.http import url_has_allowed_host_and_scheme

from socialminer.corpus.models import Domain
from socialminer.errors import UserError


@cache
def time_zone_choices() -> list[tuple[str, str]]:
    return [(zone, zone.replace("_", " ")) for zone in ["UTC", *sorted(available_timezones() - {"UTC", "localtime"})]]


def briefly(form: Any) -> Any:
    """Django spells out every rule for a password; a broken one names itself anyway."""
    for name, field in form.fields.items():
        if name.endswith(("password1", "password2")):
            field.help_text = "At least 8 characters, and not a common one." if name.endswith("1") else ""
    return form


def ask(request: HttpRequest, form: forms.BaseForm, heading: str, lede: str, button: str, **more: Any) -> HttpResponse:
    return render(
        request, "accounts/ask.html", {"form": form, "heading": heading, "lede": lede, "button": button} | more
    )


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
