"""“Monitor a brand or subject”: the form, and its sample of live matches."""

import re

from django import forms
from django.conf.locale import LANG_INFO
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRedirect

from socialminer.accounts.models import Role, Team
from socialminer.accounts.teams import teams_of
from socialminer.corpus.domains import LONGEST_NAME, create_domain
from socialminer.corpus.models import Domain
from socialminer.errors import UserError, about_field
from socialminer.mining.query import compose
from socialminer.mining.query.explain import reading
from socialminer.mining.query.matcher import spans
from socialminer.mining.query.parser import parse
from socialminer.mining.query.tree import Query
from socialminer.monitoring import credentials, subscriptions
from socialminer.monitoring.allowed import is_allowed
from socialminer.monitoring.health import SourceState, health_of
from socialminer.monitoring.sample import PERIOD, sample
from socialminer.sources.outlets import outlet_of
from socialminer.sources.records import Record
from socialminer.sources.services.registry import SERVICES
from socialminer.web.forms import is_htmx, time_zone_choices
from socialminer.web.marking import excerpt_around, marked
from socialminer.web.routing import page, team_of, user_of
from socialminer.web.views.monitoring.fields import ABOUT, FeedsForm, insist_on_valid

_SHOWN = 3
_SEPARATORS = re.compile(r"[,;，、\n]")


def _language_choices() -> list[tuple[str, str]]:
    names = {code: str(about["name"]) for code, about in LANG_INFO.items() if len(code) == 2} | {"zh": "Chinese"}
    return [("", "Any language"), *sorted(names.items(), key=lambda pair: pair[1])]


class SubjectForm(forms.Form):
    name = forms.CharField(label="Brand or subject", max_length=LONGEST_NAME)
    spellings = forms.CharField(
        label="Other spellings", required=False, help_text="Short forms, products and hashtags, separated by commas."
    )
    exclusions = forms.CharField(
        label="Leave out articles that mention", required=False, help_text="Words or phrases, separated by commas."
    )
    query = forms.CharField(
        required=False,
        widget=forms.Textarea({"rows": 3, "spellcheck": "false"}),
        help_text="From Brandwatch, Meltwater or Talkwalker, for instance. It replaces the name and its spellings.",
    )
    language = forms.ChoiceField(choices=_language_choices, required=False, help_text="Where a service can filter.")

    def parsed(self) -> Query:
        insist_on_valid(self)
        typed = self.cleaned_data
        spellings, exclusions = (_SEPARATORS.split(typed[name]) for name in ("spellings", "exclusions"))
        if typed["query"]:
            with about_field("query"):
                parse(typed["query"])  # Alone first, so that a mistake is reported where it was typed.
                return parse(compose.excluding(typed["query"], exclusions))
        if text := compose.from_names(typed["name"], spellings, exclusions):
            return parse(text)
        raise UserError("The name holds no word that could be searched for.", field="name")


class SetupForm(SubjectForm, FeedsForm):
    time_zone = forms.ChoiceField(choices=time_zone_choices, help_text="Days begin and end in this zone.")
    services = forms.MultipleChoiceField(choices=[(key, key) for key in SERVICES], required=False)
    mastodon = forms.CharField(label="Mastodon server", required=False)
    handle = forms.CharField(required=False, widget=forms.TextInput({"placeholder": "name.bsky.social"}))
    password = forms.CharField(
        label="App password", required=False, widget=forms.PasswordInput({"autocomplete": "new-password"})
    )


def monitor(request: HttpRequest) -> HttpResponse:
    team = team_of(request)
    if request.method == "POST":
        return _save(request, team)
    initial = {"name": request.GET.get("name", ""), "mastodon": credentials.default_address("mastodon")}
    usual = credentials.usual_services(team)
    context = {
        "form": SetupForm(initial=initial),
        "services": [ABOUT[key] for key in dict.fromkeys((*usual, "mastodon", "bluesky")) if is_allowed(key)],
        "usual": usual,
        "is_owner": _owns(request, team),
    }
    return render(request, "monitoring/setup.html", context)


def _owns(request: HttpRequest, team: Team) -> bool:
    return team in teams_of(user_of(request), Role.OWNER)


def _save(request: HttpRequest, team: Team) -> HttpResponse:
    domain = _create(request, team, SetupForm(request.POST, request.FILES))
    address = reverse("overview", args=[domain.slug])
    return HttpResponseClientRedirect(address) if is_htmx(request) else redirect(address)


@transaction.atomic
def _create(request: HttpRequest, team: Team, form: SetupForm) -> Domain:
    query, typed = form.parsed(), form.cleaned_data
    services = set(typed["services"])
    if (typed["handle"] or typed["password"]) and _owns(request, team):
        with about_field("password" if typed["handle"] else "handle"):
            credentials.save_credential(team, "bluesky", {"identifier": typed["handle"], "password": typed["password"]})
        services.add("bluesky")
    settings = {"language": typed["language"], "time_zone": typed["time_zone"]}
    with about_field("name"):
        domain = create_domain(team, typed["name"], query=query.text, by=user_of(request), **settings)
    subscriptions.add_feeds(domain, form.addresses())
    for key in (key for key in SERVICES if key in services):
        with about_field("mastodon" if key == "mastodon" else "services"):
            subscriptions.add_service(domain, key, typed["mastodon"] if key == "mastodon" else "")
    if health_of([domain])[domain.pk].state is SourceState.OFF:
        raise UserError("Choose at least one service, feed or alert to collect from.", field="feeds")
    return domain


@require_POST
def preview(request: HttpRequest) -> HttpResponse:
    team, form = team_of(request), SubjectForm(request.POST)
    if not request.POST.get("name", "").strip():
        return render(request, "monitoring/preview.html")
    try:
        query = form.parsed()
    except UserError as error:
        return render(request, "monitoring/preview.html", {"problem": error})
    context = {
        "query": query,
        "reading": reading(query),
        "services": [ABOUT[key] for key in credentials.usual_services(team)],
        "language": form.cleaned_data["language"],
    }
    return render(request, "monitoring/preview.html", context)


@require_POST
def service_sample(request: HttpRequest) -> HttpResponse:
    team, key, query = team_of(request), request.POST.get("service", ""), parse(request.POST.get("query", ""))
    if key not in credentials.usual_services(team):
        raise UserError("That service gives no sample.")
    language = request.POST.get("language", "")[:8]
    found = sample(team, key, query, language)
    context = {"service": ABOUT[key], "query": query, "language": language, "sample": found, "days": PERIOD.days}
    if found is None:
        return render(request, "monitoring/searching.html", context | {"again": True})
    rows = [_row(record, query) for record in found.matching[:_SHOWN]]
    return render(request, "monitoring/sample.html", context | {"rows": rows})


def _row(record: Record, query: Query) -> dict[str, object]:
    outlet, in_text = outlet_of(record.url, record.site, record.outlet_url), spans(query, record.text)
    return {
        "title": marked(record.title, spans(query, record.title, is_title=True)),
        "excerpt": excerpt_around(record.text, in_text) if in_text else record.text[:200],
        "outlet": outlet.name if outlet else "",
        "url": record.url,
        "published": record.published,
    }


urlpatterns = [
    page("new/monitor/", monitor, "monitor"),
    page("new/monitor/preview/", preview, "monitor-preview"),
    page("new/monitor/sample/", service_sample, "monitor-sample"),
]
