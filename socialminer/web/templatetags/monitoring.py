"""How collection is going, for any page of a domain."""

from typing import Any

from django import template
from django.template import Context

from socialminer.corpus.select.selection import Selection
from socialminer.monitoring.health import SourceState, health_of, is_filling

register = template.Library()

_TONES = {
    SourceState.FINE: "good",
    SourceState.STARTING: "accent",
    SourceState.CAPPED: "warn",
    SourceState.QUIET: "",
    SourceState.OFF: "",
}


@register.inclusion_tag("monitoring/status.html", takes_context=True)
def collection_status(context: Context) -> dict[str, Any]:
    """Progress during the sources' first round, and any trouble afterwards."""
    domain = context["domain"]
    health = health_of([domain]).get(domain.pk)
    count = Selection(domain).count() if health and is_filling(domain) else None
    return {"domain": domain, "health": health, "count": count, "shown": count}


@register.inclusion_tag("monitoring/state.html")
def source_state(state: SourceState) -> dict[str, str]:
    return {"state": state, "tone": _TONES.get(state, "warn" if state is SourceState.THROTTLED else "bad")}
