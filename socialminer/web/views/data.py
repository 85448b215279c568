"""What an owner may do to a domain's data: limit its age, erase an author, delete it all, or bring it back."""

from datetime import timedelta

from django import forms
from django.contrib import messages
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from socialminer.accounts.models import Role
from socialminer.corpus.domains import SHORTEST_RETENTION_DAYS, update_domain
from socialminer.corpus.models import Domain
from socialminer.errors import UserError
from socialminer.jobs.worker import plan
from socialminer.operations import trash
from socialminer.operations.erasure import erase
from socialminer.operations.retention import older_than
from socialminer.web.activity import log_as
from socialminer.web.routing import domain_page, page, user_of

AUTHORS_SHOWN = 20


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
    doomed = 0
    if form.is_valid():
        days = form.cleaned_data["days"]
        doomed = older_than(domain, domain.today() - timedelta(days)).count() if days else 0
        # A limit that deletes anything is saved only once the owner has seen how much.
        if not doomed or request.POST.get("confirmed") == str(days):
            update_domain(domain, retention_days=days)
            plan()
            messages.success(request, f"Articles are kept for {f'{days:,} days' if days else 'ever'}.")
            return redirect("data", domain.slug)
    name = request.GET.get("author", "").strip()
    named = domain.authors.filter(Q(name__icontains=name) | Q(key__contains=name.casefold()))
    authors = named.annotate(written=Count("articles")).order_by("-written", "name")[:AUTHORS_SHOWN] if name else []
    context = {"form": form, "doomed": doomed, "name": name, "authors": authors, "kept_days": trash.KEPT_FOR.days}
    return render(request, "data/domain.html", context)


@require_POST
def erase_author(request: HttpRequest, domain: Domain, pk: int) -> HttpResponse:
    erase(get_object_or_404(domain.authors, pk=pk))
    messages.success(request, "The author is being erased, and will not be collected again.")
    return redirect("data", domain.slug)


@require_POST
def delete(request: HttpRequest, domain: Domain) -> HttpResponse:
    if request.POST.get("name", "").strip().casefold() != domain.name.casefold():
        raise UserError(f"Nothing was deleted. To delete the domain, type its name: {domain.name}")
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
    domain_page("settings/delete/", delete, "delete-domain", needs=Role.OWNER),
    page("trash/", trash_page, "trash"),
    page("trash/<int:pk>/bring-back/", bring_back, "bring-back"),
    page("trash/<int:pk>/purge/", purge, "purge"),
]
