"""The parts of a form that take feeds and services."""

from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile

from socialminer.errors import UserError, about_field
from socialminer.monitoring.subscriptions import checked_address
from socialminer.sources.blogs.opml import MAX_OPML_BYTES, listed_addresses
from socialminer.sources.services.registry import SERVICES

# Browsers must not offer a secret address to the next user, nor send it to a spelling service.
_UNREMEMBERED = {"autocomplete": "off", "spellcheck": "false"}

ABOUT: dict[str, dict[str, Any]] = {
    key: {name: getattr(service, name) for name in ("key", "name", "description", "notices", "fields", "per_site")}
    for key, service in SERVICES.items()
}


class FeedsForm(forms.Form):
    feeds = forms.CharField(
        label="Feeds or sites",
        required=False,
        widget=forms.Textarea({"rows": 3, "placeholder": "example.com", **_UNREMEMBERED}),
        help_text="One address a line. For a site, its feed is looked up.",
    )
    opml = forms.FileField(label="Or a reader’s OPML export", required=False)
    alert = forms.CharField(
        label="Address of the alert’s feed",
        required=False,
        widget=forms.TextInput({"placeholder": "https://www.google.com/alerts/feeds/…", **_UNREMEMBERED}),
        help_text="It is kept secret, and never shown again.",
    )

    def addresses(self) -> list[str]:
        opml: UploadedFile | None = self.cleaned_data["opml"]
        with about_field("opml"):
            listed = listed_addresses(opml.read(MAX_OPML_BYTES + 1)) if opml else []
        return [*self._typed("feeds"), *self._typed("alert"), *listed]

    def _typed(self, name: str) -> list[str]:
        lines = self.data.get(name, "").splitlines()  # As typed, since an empty first line counts too.
        with about_field(name):
            return [
                checked_address(address, f"Line {number}" if len(lines) > 1 else "That")
                for number, line in enumerate(lines, 1)
                for word in line.split()
                if (address := word.strip(",;"))
            ]


def insist_on_valid(form: forms.Form) -> None:
    """These forms may hold secrets, so the server never sends them back. The browser keeps what was typed."""
    if not form.is_valid():
        name, errors = next(iter(form.errors.items()))
        raise UserError(f"{form[name].label}: {errors[0]}", field=name)
