import re
from typing import Any

from django import forms
from django.core.validators import validate_email

from socialminer.alerts.channels import service_of
from socialminer.alerts.models import Kind, MailServer, Schedule, SearchWatch, Target, Watch
from socialminer.corpus.models import Domain
from socialminer.errors import UserError
from socialminer.reports.models import Layout

MOST_ADDRESSES = 50
_OPTIONAL_KINDS = (Kind.PEAK, Kind.STORY, Kind.SENTIMENT, Kind.SOURCE)


class AddressesField(forms.CharField):
    def __init__(self, **options: Any) -> None:
        super().__init__(widget=forms.Textarea({"rows": 2}), max_length=10_000, **options)

    def prepare_value(self, value: Any) -> Any:
        return ", ".join(value) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[str]:
        # Mail programs copy recipients as: Ann Lee <ann@example.com>; ...
        text = re.sub(r'(?:"[^"]*"|[^,;<>@"\n])*<([^<>]*)>', r" \1 ", super().clean(value))
        addresses = list({address.casefold(): address for address in re.findall(r"[^\s,;]+", text)}.values())
        if len(addresses) > MOST_ADDRESSES:
            raise forms.ValidationError(f"Give up to {MOST_ADDRESSES} addresses.")
        for address in addresses:
            try:
                validate_email(address)
            except forms.ValidationError:
                raise forms.ValidationError(f"“{address[:80]}” is not an e-mail address.") from None
        return addresses


class TargetsField(forms.ModelMultipleChoiceField):
    def __init__(self) -> None:
        super().__init__(None, label="Post to", widget=forms.CheckboxSelectMultiple, required=False)


class WatchForm(forms.Form):
    kinds = forms.MultipleChoiceField(
        label="Alert on",
        choices=[(kind.value, kind.label) for kind in _OPTIONAL_KINDS],
        widget=forms.CheckboxSelectMultiple,
        required=False,
    )
    searches: Any = forms.ModelMultipleChoiceField(
        None, label="New matches for", widget=forms.CheckboxSelectMultiple, required=False
    )
    addresses = AddressesField(label="E-mail to", required=False, help_text="Separate addresses with commas.")
    targets: Any = TargetsField()

    def __init__(self, data: Any, watch: Watch) -> None:
        domain = watch.domain
        initial = {
            "kinds": [kind.value for kind in _OPTIONAL_KINDS if kind not in watch.silenced],
            "searches": SearchWatch.objects.filter(search__domain=domain).values_list("pk", flat=True),
            "addresses": watch.addresses,
            "targets": Target.objects.filter(watches=domain.pk),
        }
        super().__init__(data, initial=initial)
        choices: dict[str, Any] = {
            "searches": domain.saved_searches,
            "targets": Target.objects.filter(team=domain.team_id),
        }
        for name, rows in choices.items():
            field: Any = self.fields[name]
            field.queryset = rows.order_by("name")
        self.fields["searches"].label_from_instance = lambda search: search.name  # type: ignore[attr-defined]

    def silenced(self) -> list[str]:
        return [kind.value for kind in _OPTIONAL_KINDS if kind not in self.cleaned_data["kinds"]]


class ScheduleForm(forms.ModelForm):
    addresses = AddressesField(label="E-mail to", required=False, help_text="Each gets a message of their own.")
    targets = TargetsField()
    hour = forms.TypedChoiceField(label="At", coerce=int, choices=[(hour, f"{hour:02}:00") for hour in range(24)])
    attachment = forms.ChoiceField(label="Attach", choices=[("pdf", "PDF"), ("pptx", "PowerPoint")])

    class Meta:
        model = Schedule
        fields = ["cadence", "hour", "addresses", "targets", "layout", "attachment", "needs_approval"]
        labels = {"cadence": "What", "needs_approval": "Hold each report as a draft until somebody approves it"}

    def __init__(self, data: Any, domain: Domain, schedule: Schedule | None, layout: Layout | None = None) -> None:
        """`layout` is the one that the user asked to have sent, which a digest would not do."""
        super().__init__(data, instance=schedule or Schedule(domain=domain, layout=layout))
        fields: Any = self.fields
        fields["layout"].queryset, fields["layout"].empty_label = domain.report_layouts.all(), "Standard report"
        fields["targets"].queryset = Target.objects.filter(team=domain.team_id).order_by("name")
        if layout:
            fields["cadence"].choices = [one for one in Schedule.Cadence.choices if one[0] != Schedule.Cadence.DAILY]

    def clean(self) -> None:
        """The page hides what does not apply to the cadence."""
        super().clean()
        chosen = self.cleaned_data
        if chosen.get("cadence") == Schedule.Cadence.DAILY:
            chosen["layout"] = None
        else:
            chosen["targets"] = []
        if chosen.get("addresses") == [] and not chosen.get("targets"):
            self.add_error("addresses", "Give at least one recipient.")


class MailForm(forms.ModelForm):
    port = forms.IntegerField(min_value=1, max_value=65535)
    password = forms.CharField(
        required=False,
        strip=False,
        max_length=1000,
        widget=forms.PasswordInput({"autocomplete": "new-password"}, render_value=True),
    )

    class Meta:
        model = MailServer
        fields = ["host", "port", "security", "sender", "username", "password"]
        labels = {"host": "SMTP server", "security": "Encryption", "sender": "Send from", "username": "User name"}

    def __init__(self, data: Any, server: MailServer | None) -> None:
        # A refused form keeps the password that was typed, but never shows the stored one.
        super().__init__(data, instance=server or MailServer(pk=1), initial={"password": ""})

    def clean(self) -> None:
        """An empty password keeps the stored one, but only for the server that it was entered for."""
        super().clean()
        if self.cleaned_data.get("username") and not self.cleaned_data.get("password"):
            if {"host", "port", "security", "username"} & set(self.changed_data):
                self.add_error("password", "Enter the password for this server and user.")
            self.cleaned_data["password"] = self.instance.password


class TargetForm(forms.ModelForm):
    url = forms.CharField(
        label="Address",
        max_length=2000,
        widget=forms.TextInput({"autocomplete": "off", "spellcheck": "false"}),
        help_text="The webhook address from Slack or Teams, jsons://host/path for your own, or any Apprise address.",
    )

    class Meta:
        model = Target
        fields = ["name", "team", "url"]

    def __init__(self, data: Any, target: Target | None = None) -> None:
        super().__init__(data, instance=target, initial={"url": ""})
        if target:
            self.fields["team"].disabled, self.fields["url"].required = True, False
            self.fields["url"].help_text = "Leave it empty to keep the stored address."

    def clean_url(self) -> str:
        url: str = self.cleaned_data["url"] or self.instance.url
        try:
            self.instance.service = service_of(url)
        except UserError as error:
            raise forms.ValidationError(str(error)) from None
        return url

    def clean(self) -> None:
        """Two targets with one address would post each message twice."""
        super().clean()
        chosen = self.cleaned_data
        others = Target.objects.filter(team=chosen.get("team")).exclude(pk=self.instance.pk)
        if twin := others.filter(url=chosen.get("url")).first():
            self.add_error("url", f"The team has this address already, as “{twin.name}”.")
        elif others.filter(name__iexact=chosen.get("name", "")).exists():
            self.add_error("name", "The team has a target of this name already.")
