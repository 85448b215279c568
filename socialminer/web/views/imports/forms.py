import re
from collections.abc import Mapping
from datetime import date
from typing import Any

from django import forms
from django.utils.text import Truncator

from socialminer.corpus import source_brands
from socialminer.corpus.domains import LONGEST_NAME
from socialminer.corpus.models import Domain
from socialminer.sources.dates import DateOrder, parse_date
from socialminer.sources.files.containers.encoding import LEGACY_ENCODINGS
from socialminer.sources.files.options import FIELDS, ReadOptions
from socialminer.sources.files.preview import Header
from socialminer.sources.records import KINDS_OF_SITE
from socialminer.web.forms import time_zone_choices

Choices = list[tuple[str, str]]

_NOT_READ = "-"  # No column is called this: a name is matched by its letters and digits.
MAIN_FIELDS = ("title", "text", "url", "published", "site", "author", "rating")
_ENCODINGS = [
    ("", "Automatic"),
    ("utf-8", "UTF-8"),
    ("utf-16", "UTF-16"),
    *LEGACY_ENCODINGS.items(),
    ("latin-1", "Western European (ISO 8859-1)"),
]
_ORDERS = {DateOrder.DAY_FIRST: "Day first", DateOrder.MONTH_FIRST: "Month first", DateOrder.YEAR_FIRST: "Year first"}


def _zones() -> Choices:
    return [("", "Automatic"), *time_zone_choices()]


class OptionsForm(forms.Form):
    zone = forms.ChoiceField(
        label="Time zone",
        choices=_zones,
        required=False,
        help_text="For times that state none. Automatic is the domain’s.",
    )
    encoding = forms.ChoiceField(choices=_ENCODINGS, required=False, help_text="If letters look wrong.")
    usual_channel = forms.ChoiceField(
        label="Count them as",
        choices=[("", "Not stated"), *((name, name.capitalize()) for name in KINDS_OF_SITE)],
        required=False,
        help_text="The channel of rows that show none.",
    )


class UploadForm(OptionsForm):
    """Everything but the files, which Django's forms take only one at a time."""

    name = forms.CharField(max_length=LONGEST_NAME, required=False, help_text="Left empty, it is taken from the file.")
    filtered = forms.BooleanField(label="Count only rows that match the domain’s query", required=False)
    check = forms.BooleanField(label="Show a preview first, even of a known format", required=False)

    def __init__(self, *args: Any, domain: Domain | None = None, **more: Any) -> None:
        super().__init__(*args, **more)
        if domain and domain.query_text:
            self.fields["brand"] = forms.ChoiceField(
                choices=source_brands.choices(domain), required=False, help_text="Whose export or reviews these are."
            )

    def options(self) -> ReadOptions:
        chosen = self.cleaned_data
        return ReadOptions(zone=chosen["zone"], encoding=chosen["encoding"], channel=chosen["usual_channel"])


class ReadingForm(OptionsForm):
    """How one file is read."""

    date_order = forms.ChoiceField(choices=[("", "Automatic"), *_ORDERS.items()], required=False)
    remember = forms.BooleanField(label="Read other files with these columns the same way", required=False)

    def __init__(self, header: Header, options: ReadOptions, *, remember: bool = True) -> None:
        columns = {field: column or _NOT_READ for field, column in options.columns}
        super().__init__(
            initial={
                **options.to_json(),
                "channel": "",
                "usual_channel": options.channel,
                **columns,
                "remember": remember,
            }
        )
        names = [
            (name, Truncator(label).chars(60))
            for name, label in zip(header.layout.names, header.layout.captions, strict=True)
        ]
        for field, label in FIELDS.items():
            read = header.layout.columns.get(field, ())
            found = f"{len(read)} columns" if len(read) > 1 else Truncator("".join(read)).chars(60)
            automatic = [("", f"{found} (recognised)"), (_NOT_READ, "None")] if found else [("", "None")]
            if field in columns:
                automatic = [("", "Automatic"), (_NOT_READ, "None")]
            self.fields[field] = forms.ChoiceField(label=label, choices=[*automatic, *names], required=False)
        sheets = [("", "All"), *((name, name) for name in header.sheets)]
        self.fields["sheet"] = forms.ChoiceField(choices=sheets, required=False)

    def main_columns(self) -> list[forms.BoundField]:
        return [self[field] for field in MAIN_FIELDS]

    def other_columns(self) -> list[forms.BoundField]:
        return [self[field] for field in FIELDS if field not in MAIN_FIELDS]


def chosen_options(data: Mapping[str, Any]) -> ReadOptions:
    """What a ReadingForm sent. ReadOptions checks it, and the preview reports a column that does not exist."""
    columns = tuple((field, "" if data[field] == _NOT_READ else data[field]) for field in FIELDS if data.get(field))
    return ReadOptions(
        columns=columns,
        channel=data.get("usual_channel", ""),
        **{name: data.get(name, "") for name in ("zone", "date_order", "encoding", "sheet")},
    )


def readings(ambiguous: str) -> list[tuple[str, str, date | None]]:
    """Each order in which it is a real day, with its name and that day."""
    meanings = {order: parse_date(ambiguous, order=order) for order in DateOrder}
    if re.search("[0-9]{4}", ambiguous):  # A whole year shows where it stands.
        del meanings[DateOrder.YEAR_FIRST]
    return [(order, _ORDERS[order], meaning) for order, meaning in meanings.items() if meaning]
