"""A domain's settings. Only its name is needed; the method's own are under "Advanced"."""

from dataclasses import asdict
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from socialminer.accounts.models import Role
from socialminer.accounts.teams import teams_of
from socialminer.analysis.topics.window_size import advise_window
from socialminer.corpus.domains import (
    LONGEST_NAME,
    LONGEST_WINDOW_DAYS,
    topic_settings_of,
    update_domain,
)
from socialminer.corpus.models import Domain, Source
from socialminer.errors import UserError
from socialminer.jobs.worker import plan
from socialminer.mining.topics.types import TopicSettings
from socialminer.operations.teams import effects_of_moving, move_domain
from socialminer.web.activity import log_as
from socialminer.web.forms import time_zone_choices
from socialminer.web.routing import domain_page, team_of, user_of

_FILES_KEEP_THEIR_TIMES = (
    "Imported articles keep their times. If a file's times state no zone, import it again to read them in this one."
)
_OWN_FIELDS = ("name", "time_zone", "window_days", "step_days", "authority_method")
_DEFAULTS = asdict(TopicSettings())


class SettingsForm(forms.Form):
    name = forms.CharField(max_length=LONGEST_NAME)
    time_zone = forms.ChoiceField(choices=time_zone_choices, help_text="Days begin and end in this zone.")
    granularity = forms.TypedChoiceField(
        label="Size of topics",
        coerce=int,
        choices=[(1, "Broadest"), (2, "Broad"), (3, "Normal"), (4, "Fine"), (5, "Finest")],
        help_text="Broad gives a few large topics; fine gives many small ones.",
    )
    window_days = forms.IntegerField(
        label="Window, in days",
        min_value=1,
        max_value=LONGEST_WINDOW_DAYS,
        help_text="Topics are found in each window.",
    )
    step_days = forms.IntegerField(label="Step, in days", min_value=1, help_text="How often a new window starts.")
    authority_method = forms.ChoiceField(
        label="Authority", choices=Domain.AuthorityMethod.choices, help_text="How links rank articles and outlets."
    )
    method = forms.ChoiceField(
        label="Topic method",
        choices=[("seeded", "Seeded NMF (recommended)"), ("classic", "Classic: K-Means elbows and NMF")],
        help_text="The classic method is the paper's, and puts every article in a topic.",
    )
    min_topics = forms.IntegerField(label="Fewest topics", min_value=2, max_value=100)
    max_topics = forms.IntegerField(label="Most topics", min_value=2, max_value=100)
    restarts = forms.IntegerField(label="K-Means restarts", min_value=1, max_value=100)
    lsa_dimensions = forms.IntegerField(
        label="LSA dimensions", min_value=0, max_value=1000, help_text="0 turns LSA off."
    )

    def clean(self) -> None:
        if self.cleaned_data.get("min_topics", 0) > self.cleaned_data.get("max_topics", 100):
            self.add_error("max_topics", "This cannot be less than the fewest.")

    def changes(self, domain: Domain) -> dict[str, Any]:
        chosen = domain.topic_settings | {name: value for name, value in self.cleaned_data.items() if name in _DEFAULTS}
        topic_settings = {name: value for name, value in chosen.items() if value != _DEFAULTS[name]}
        return {name: self.cleaned_data[name] for name in _OWN_FIELDS} | {"topic_settings": topic_settings}


def settings_page(request: HttpRequest, domain: Domain) -> HttpResponse:
    initial = {name: getattr(domain, name) for name in _OWN_FIELDS} | asdict(topic_settings_of(domain))
    form = SettingsForm(request.POST or None, initial=initial)
    if form.is_valid():
        try:
            update_domain(domain, **form.changes(domain))
        except UserError as error:
            form.add_error(error.field or None, str(error))
        else:
            plan()
            if changed := [str(form[name].label) for name in form.changed_data]:
                log_as(request, f"Changed the settings: {'; '.join(changed)}")
            messages.success(request, "Saved.")
            if "time_zone" in form.changed_data and domain.sources.filter(kind=Source.FILE).exists():
                messages.info(request, _FILES_KEEP_THEIR_TIMES)
            return redirect("settings", domain.slug)
    context = {
        "form": form,
        "advanced": "advanced" in request.GET or bool(form.errors),
        "advice": advise_window(domain),
        "other_teams": teams_of(user_of(request), Role.OWNER).exclude(pk=domain.team_id),
        "effects_of_moving": lambda: effects_of_moving(domain),
        "Role": Role.__members__,
    }
    return render(request, "domains/settings.html", context)


@require_POST
def move(request: HttpRequest, domain: Domain) -> HttpResponse:
    """It takes an owner of both teams."""
    before, team = domain.team, team_of(request, Role.OWNER)
    if team == before:
        messages.info(request, f"The domain belongs to {team.name} already.")
    else:
        move_domain(domain, team, user_of(request))
        log_as(request, f"Moved the domain here from the team “{before.name}”")
        messages.success(request, f"The domain now belongs to {team.name}.")
    return redirect("settings", domain.slug)


urlpatterns = [
    domain_page("settings/", settings_page, "settings"),
    domain_page("settings/team/", move, "move-domain", needs=Role.OWNER),
]
