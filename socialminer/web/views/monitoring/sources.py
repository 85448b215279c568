"""A domain's sources: their health, their worth, and adding, switching and removing them."""

import re

from django import forms
from django.contrib import messages
from django.core.cache import cache
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh

from socialminer.corpus.annotations.human_work import count_work
from socialminer.corpus.ingest.removal import only_supplied_by
from socialminer.corpus.models import Domain, Source, Standing
from socialminer.corpus.select.selection import Selection
from socialminer.errors import UserError, about_field
from socialminer.jobs.models import Job
from socialminer.jobs.worker import plan
from socialminer.monitoring import subscriptions
from socialminer.monitoring.allowed import is_allowed
from socialminer.monitoring.coverage import coverage
from socialminer.monitoring.health import health_of, is_filling
from socialminer.monitoring.models import FEED, LINKS, Collector, PollSchedule
from socialminer.monitoring.results import feed_verdicts, mentions_by_source, source_reaches
from socialminer.monitoring.tracks import due_tracks
from socialminer.monitoring.work import FETCHING
from socialminer.sources.records import KINDS_OF_SITE
from socialminer.web.routing import domain_page
from socialminer.web.views.monitoring.fields import ABOUT, FeedsForm, insist_on_valid
from socialminer.wording import counted

PAGE_SIZE = 30
_POLLS_SHOWN = 50
# A login, what a query is set to, and a long word with a digit in it.
_MAY_BE_SECRET = re.compile(r"(?<=//)[^/]*(?=@)|(?<==)[^&]+|\b(?=\w*\d)\w{12,}")


class AddFeedsForm(FeedsForm):
    channel = forms.ChoiceField(
        label="Count them as", required=False, choices=[(name, name.capitalize()) for name in KINDS_OF_SITE]
    )


class PollScheduleForm(forms.Form):
    minutes = forms.TypedChoiceField(label="Schedule", choices=PollSchedule.Interval.choices, coerce=int)
    paused = forms.BooleanField(required=False)


def sources(request: HttpRequest, domain: Domain) -> HttpResponse:
    health, name = health_of([domain]).get(domain.pk), request.GET.get("name", "").strip()
    listed = [
        one for one in (health.sources if health else ()) if name.casefold() in f"{one.name} {one.host}".casefold()
    ]
    page = Paginator(listed, PAGE_SIZE).get_page(request.GET.get("page"))
    mentions = mentions_by_source([one.source_id for one in page])
    present = {one.kind for one in health.sources} if health else set()
    labels = {kind.name: kind.label for kind in FETCHING}
    jobs = list(Job.objects.filter(domain_id=domain.pk, kind__in=labels).exclude(state=Job.State.DONE))
    failed = [job for job in jobs if job.state == Job.State.FAILED and not job.dismissed]
    context = {
        "health": health,
        "page": page,
        "rows": [(one, mentions.get(one.source_id, 0)) for one in page],
        "name": name,
        "doing": next((labels[job.kind] for job in jobs if job.state == Job.State.RUNNING), ""),
        "failures": {f"{labels[job.kind]} failed. {job.error}" for job in failed},
        "busy": any(job.state in Job.UNFINISHED for job in jobs)
        or due_tracks(timezone.now()).filter(collector__source__domain=domain).exists(),
        "schedule": PollSchedule.objects.filter(domain=domain).first(),
        "intervals": PollSchedule.Interval.choices,
        "form": AddFeedsForm(),
        "addable": [one for key, one in ABOUT.items() if is_allowed(key) and (one["per_site"] or key not in present)],
        "files": domain.sources.filter(kind=Source.FILE).count(),
    }
    return render(request, "monitoring/sources.html", context)


def source_page(request: HttpRequest, domain: Domain, pk: int) -> HttpResponse:
    source = get_object_or_404(domain.sources.filter(collector__isnull=False).exclude(kind=LINKS), pk=pk)
    its_own = only_supplied_by(source)
    context = {
        "address": _address_to_check(source.collector) if "address" in request.GET else "",
        "own_mentions": its_own.filter(standing=Standing.MENTION).count(),
        "work": count_work(its_own),
        "source": next(one for one in health_of([domain])[domain.pk].sources if one.source_id == pk),
        "service": ABOUT.get(source.kind),
        "mentions": mentions_by_source([pk]).get(pk, 0),
        "coverage": next((one for one in coverage(domain) if one.source_id == pk), None),
        "verdicts": feed_verdicts(source),
        "polls": source.polls.select_related("batch").order_by("-pk")[:_POLLS_SHOWN],
        "waiting": source.fetch_tasks.filter(kind="check", due_at__isnull=False, verdict="").count(),
    }
    return render(request, "monitoring/source.html", context)


def _address_to_check(collector: Collector) -> str:
    """A feed that has never been read may have been mistyped. Its address is shown on request, as far as is safe."""
    return "" if collector.tracks.exclude(succeeded_at=None).exists() else _MAY_BE_SECRET.sub("…", collector.address)


def reach(request: HttpRequest, domain: Domain) -> HttpResponse:
    """Apart from the page, as it reads every sighting."""
    live = domain.sources.filter(collector__isnull=False)
    switched_on = set(live.filter(collector__enabled=True).values_list("pk", flat=True))
    rows = cache.get_or_set(
        f"reach:{domain.created_at.timestamp()}:{domain.revision}:{live.count()}", lambda: source_reaches(domain)
    )
    return render(request, "monitoring/reach.html", {"rows": rows, "switched_on": switched_on})


def filling(request: HttpRequest, domain: Domain) -> HttpResponse:
    """What the overview asks while sources are on their first round. It reloads whenever the count has trebled."""
    shown, count = request.GET.get("shown", ""), Selection(domain).count()
    if not shown.isdecimal():
        return redirect("sources", domain.slug)
    if is_filling(domain) and count <= 3 * int(shown[:12]):
        return render(
            request,
            "monitoring/filling.html",
            {"shown": shown, "count": count, "health": health_of([domain])[domain.pk]},
        )
    plan()  # So that the page comes back with the analysis under way.
    return HttpResponseClientRefresh()


@require_POST
def add(request: HttpRequest, domain: Domain) -> HttpResponse:
    if "service" in request.POST:
        asked_at = timezone.now()
        with about_field("site"):
            source = subscriptions.add_service(domain, request.POST["service"], request.POST.get("site", ""))
        if source.created_at < asked_at:
            messages.info(request, f"This domain has {source.name} already.")
        else:
            messages.success(request, f"{source.name} is added.")
        return redirect("sources", domain.slug)
    form = AddFeedsForm(request.POST, request.FILES)
    insist_on_valid(form)
    if not (addresses := form.addresses()):
        if "feeds" not in request.POST:
            raise UserError("Give the address of the alert’s feed.", field="alert")
        raise UserError("Give an address, or choose an OPML file.", field="feeds")
    added = subscriptions.add_feeds(domain, addresses, form.cleaned_data["channel"] or "blog")
    if added:
        new = counted(added, "new address,new addresses")
        messages.success(request, f"{new} will be read. Any that leads to a feed that you have already is dropped.")
    if known := len(addresses) - added:
        messages.info(request, f"{counted(known, 'address,addresses')} had been added before.")
    return redirect("sources", domain.slug)


@require_POST
def schedule(request: HttpRequest, domain: Domain) -> HttpResponse:
    if request.POST.get("action") == "start":
        subscriptions.start_monitoring(domain)
    elif request.POST.get("action") == "poll":
        subscriptions.poll_soon(domain)
    else:
        form = PollScheduleForm(request.POST)
        insist_on_valid(form)
        subscriptions.set_schedule(domain, **form.cleaned_data)
    return redirect("sources", domain.slug)


@require_POST
def change(request: HttpRequest, domain: Domain, pk: int) -> HttpResponse:
    source = get_object_or_404(domain.sources.filter(collector__isnull=False), pk=pk)
    match request.POST.get("action"):
        case "poll":
            subscriptions.poll_soon(domain, source)
        case "remove" if source.kind != LINKS:
            subscriptions.remove(source)
            messages.success(request, f"{source.name} is being removed, with the articles that only it found.")
        case "address" if source.kind == FEED:
            with about_field("address"):
                subscriptions.change_address(source, request.POST.get("address", ""))
            messages.success(request, "The address is changed.")
        case "switch":
            subscriptions.switch(source, on="on" in request.POST)
    return redirect("sources", domain.slug)


urlpatterns = [
    domain_page("sources/", sources, "sources"),
    domain_page("sources/add/", add, "sources-add"),
    domain_page("sources/schedule/", schedule, "sources-schedule"),
    domain_page("sources/reach/", reach, "sources-reach"),
    domain_page("sources/filling/", filling, "sources-filling"),
    domain_page("sources/<int:pk>/", source_page, "source"),
    domain_page("sources/<int:pk>/change/", change, "source-change"),
]
