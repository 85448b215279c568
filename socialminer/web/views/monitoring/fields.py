"""The part of a form that takes feeds."""

from django import forms
from django.core.files.uploadedfile import UploadedFile

from socialminer.errors import UserError
from socialminer.sources.blogs.opml import MAX_OPML_BYTES, listed_addresses

# Browsers must not offer a secret address to the next user, nor send it to a spelling service.
_UNREMEMBERED = {"autocomplete": "off", "spellcheck": "false"}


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
        typed = f"{self.cleaned_data['feeds']}\n{self.cleaned_data['alert']}".split()
        opml: UploadedFile | None = self.cleaned_data["opml"]
        listed = listed_addresses(opml.read(MAX_OPML_BYTES + 1)) if opml else []
        return [*filter(None, (address.strip(",;") for address in typed)), *listed]


def insist_on_valid(form: forms.Form) -> None:
    """These forms are never sent back filled in, as they may hold secrets."""
    if not form.is_valid():
        name, errors = next(iter(form.errors.items()))
        raise UserError(f"{form[name].label}: {errors[0]}")
