"""The parts of the kit that read a domain: the period picker, the progress bar and what waits for it."""

from datetime import date, timedelta
from typing import Any

from django import template
from django.db.models import Max, Min
from django.template import Context

from socialminer.corpus.select.selection import Selection
from socialminer.jobs.progress import progress_of

register = template.Library()

_PRESET_DAYS = (7, 30, 90, 365)
_PLACE_IN_LIST = ("page", "after", "before")


@register.inclusion_tag("kit/period.html", takes_context=True)
def period_picker(context: Context, selection: Selection, dated: bool = False) -> dict[str, Any]:
    """Sets `from` and `to`, and keeps the page's other parameters.

    Give `dated` on a page that takes no dates to mean something other than all time.
    """
    kept = context["request"].GET.copy()
    for name in ("from", "to", *_PLACE_IN_LIST):
        kept.pop(name, None)

    def choice(label: str, start: date | None, end: date | None) -> dict[str, Any]:
        parameters = kept.copy()
        if start and end:
            parameters.update({"from": str(start), "to": str(end)})
        is_current = (start, end) == (selection.start, selection.end)
        return {"label": label, "url": f"?{parameters.urlencode()}", "is_current": is_current}

    # Presets end where the articles do, so that they work on an archive too.
    held = selection.domain.days.filter(mentions__gt=0, date__lte=selection.domain.today())
    first, last = held.aggregate(Min("date"), Max("date")).values()
    lengths = [days for days in _PRESET_DAYS if last and (last - first).days >= days]
    choices = [choice(f"Latest {days} days", last - timedelta(days - 1), last) for days in lengths]
    choices.append(choice("All time", first, last) if dated else choice("All time", None, None))
    hidden = [(name, value) for name, values in kept.lists() for value in values]
    return {"selection": selection, "choices": choices, "hidden": hidden, "first": first, "last": last}


@register.inclusion_tag("stories/_none.html", takes_context=True)
def no_stories(context: Context) -> dict[str, Any]:
    return {"is_busy": progress_of(context["domain"].pk).busy}


@register.inclusion_tag("kit/progress.html", takes_context=True)
def job_progress(context: Context) -> dict[str, Any]:
    """A bar while the domain is being analysed; the page reloads when that is done. Otherwise only failures."""
    shared = {name: context.get(name) for name in ("domain", "can_change", "csrf_token", "request")}
    return shared | {"progress": progress_of(context["domain"].pk)}
