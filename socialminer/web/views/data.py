"""What an owner may do to a domain's data: limit its age, erase an author, delete it all, or bring it back."""

from collections.abc import Iterable
from datetime import timedelta
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from socialminer.accounts.models import Role
from socialminer.corpus.annotations.human_work import count_work
from socialminer.corpus.domains import SHORTEST_RETENTION_DAYS, update_domain
from socialminer.corpus.models import Article, Author, Domain, Outlet, Sighting
from socialminer.errors import UserError
from socialminer.jobs.worker import plan
from socialminer.operations import trash
from socialminer.operations.erasure import authors_named, erase
from socialminer.operations.retention import older_than
from socialminer.reports.frozen.freezing import frozen_reports
from socialminer.reports.frozen.traces import frozen_authors
from socialminer.reports.models import Findings
from socialminer.web.activity import log_as
from socialminer.web.routing import domain_page, page, user_of
from socialminer.wording import counted, listed

AUTHORS_SHOWN, OUTLETS_SHOWN = 20, 6


class RetentionForm(forms.Form):
    days = forms.IntegerField(
        label="Keep articles for, in days",
        required=False,
        min_value=SHORTEST_RETENTION_DAYS,
        max_value=36_500,
        help_text="Empty keeps them for ever.",
    )


def data_page(request: HttpRequest, domain: Domain) -> HttpResponse:
    form = RetentionForm(request.POST or None, initial={"days": domain.retention_days})
    doomed, work = 0, ""
    if form.is_valid():
        if days := form.cleaned_data["days"]:
            expired = older_than(domain, domain.today() - timedelta(days))
            doomed, work = expired.count(), count_work(expired)
        # A limit that deletes anything is saved only once the owner has seen how much.
        if not doomed or request.POST.get("confirmed") == str(days):
            update_domain(domain, retention_days=days)
            plan()
            messages.success(request, f"Articles are kept for {f'{days:,} days' if days else 'ever'}.")
            return redirect("data", domain.slug)
    name = request.GET.get("author", "").strip()
    authors = list(authors_named(domain, name)[: AUTHORS_SHOWN + 1]) if name else []
    context = {
        "form": form,
        "doomed": doomed,
        "work": work,
        "name": name,
        "authors": list(map(_described, authors[:AUTHORS_SHOWN])),
        "has_more": len(authors) > AUTHORS_SHOWN,
        "kept_days": trash.KEPT_FOR.days,
    }
    return render(request, "data/domain.html", context)


def _described(author: Author) -> dict[str, Any]:
    """What tells them from a namesake, and what goes with them."""
    articles = Article.objects.filter(author=author)
    outlets = _some(Outlet.objects.filter(pk__in=articles.values("outlet")).values_list("name", flat=True))
    outlets = outlets or _some(
        set(Sighting.objects.filter(article__in=articles).values_list("source__name", flat=True))
    )
    written, work = articles.count(), count_work(articles)
    question = _question(f"{author} and {counted(written, 'article')}", outlets, work)
    return {"author": author, "written": written, "outlets": outlets, "work": work, "question": question}


def _question(whom: str, outlets: str, work: str = "") -> str:
    where = f" in {outlets}" if outlets else ""
    lost = f" Your team’s work on them goes too: {work}." if work else ""
    return f"Erase {whom}{where}?{lost} This cannot be undone."


def _some(outlets: Iterable[str]) -> str:
    names = sorted(outlets)
    more = [f"{len(names) - OUTLETS_SHOWN:,} more"] if len(names) > OUTLETS_SHOWN else []
    return listed([*names[:OUTLETS_SHOWN], *more])


def frozen_only(request: HttpRequest, domain: Domain) -> HttpResponse:
    """Authors whose articles have left the store but not the frozen reports. Loaded into the page, since it is slow."""
    if request.method == "POST":
        key, name = request.POST.get("key", ""), request.POST.get("author", "")
        if not any(author.key == key for author in frozen_authors(domain, name)):
            raise UserError("No frozen report alone holds this author any more. Search for the name again.")
        return erase_author(request, domain, domain.authors.get_or_create(key=key, defaults={"name": name})[0].pk)
    name = request.GET.get("author", "").strip()
    found = frozen_authors(domain, name)[:AUTHORS_SHOWN] if name else []
    rows = [
        (one, _some(one.outlets), _question(f"{one.name} and what they wrote", _some(one.outlets))) for one in found
    ]
    return render(request, "data/frozen_authors.html", {"authors": rows})


@require_POST
def erase_author(request: HttpRequest, domain: Domain, pk: int) -> HttpResponse:
    erase(get_object_or_404(domain.authors, pk=pk))
    log_as(request, "Erased an author")
    messages.success(request, "The author is being erased, and will not be collected again.")
    return redirect("data", domain.slug)


def holdings(request: HttpRequest, domain: Domain) -> HttpResponse:
    """What deleting the domain would take. Loaded into the page, since it reads every article."""
    lines = Findings.objects.filter(layout__domain=domain).values_list("lines", flat=True)
    counts = {
        "article": domain.articles.count(),
        "finding": sum(map(len, lines)),
        "frozen report": frozen_reports(domain).count(),
        "pinned note": domain.day_notes.count(),
    }
    held = listed([counted(count, noun) for noun, count in counts.items() if count])
    return render(request, "data/holdings.html", {"held": held, "work": count_work(domain.articles.all())})


@require_POST
def delete(request: HttpRequest, domain: Domain) -> HttpResponse:
    if request.POST.get("name", "").strip().casefold() != domain.name.casefold():
        raise UserError(f"Nothing was deleted. To delete the domain, type its name: {domain.name}", field="name")
    trash.put_in_trash(domain)
    messages.success(request, f"“{domain.name}” is deleted.")
    return redirect("trash")


def trash_page(request: HttpRequest) -> HttpResponse:
    rows = [(one, one.deleted_at + trash.KEPT_FOR) for one in trash.trash_of(user_of(request)) if one.deleted_at]
    return render(request, "data/trash.html", {"rows": rows, "kept_days": trash.KEPT_FOR.days})


@require_POST
def bring_back(request: HttpRequest, pk: int) -> HttpResponse:
    domain = get_object_or_404(trash.trash_of(user_of(request)), pk=pk)
    trash.bring_back(domain)
    log_as(request, "Brought the deleted domain back", domain)
    messages.success(request, f"“{domain.name}” is back.")
    return redirect("overview", domain.slug)


@require_POST
def purge(request: HttpRequest, pk: int) -> HttpResponse:
    domain = get_object_or_404(trash.trash_of(user_of(request)), pk=pk)
    log_as(request, "Removed the deleted domain for good", domain)
    trash.purge_now(domain)
    messages.success(request, f"“{domain.name}” is being deleted for good.")
    return redirect("trash")


urlpatterns = [
    domain_page("settings/data/", data_page, "data", needs=Role.OWNER),
    domain_page("settings/data/erase/<int:pk>/", erase_author, "erase-author", needs=Role.OWNER),
    domain_page("settings/data/frozen/", frozen_only, "frozen-authors", needs=Role.OWNER),
    domain_page("settings/data/holdings/", holdings, "domain-holdings", needs=Role.OWNER),
    domain_page("settings/delete/", delete, "delete-domain", needs=Role.OWNER),
    page("trash/", trash_page, "trash"),
    page("trash/<int:pk>/bring-back/", bring_back, "bring-back"),
    page("trash/<int:pk>/purge/", purge, "purge"),
]
