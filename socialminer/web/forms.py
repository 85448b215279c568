"""What several pages' forms share."""

from functools import cache
from typing import Any
from zoneinfo import available_timezones

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render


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
