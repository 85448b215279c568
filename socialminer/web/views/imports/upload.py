"""Taking files in, for a domain or as the start of a new one."""

from itertools import count
from pathlib import PurePath

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from socialminer.accounts.models import Team
from socialminer.corpus.domains import LONGEST_NAME, create_domain, delete_domain
from socialminer.corpus.models import Domain
from socialminer.corpus.uploads.receiving import receive
from socialminer.errors import UserError
from socialminer.web.routing import domain_page, page, team_of
from socialminer.web.templatetags.imports import without_flags
from socialminer.web.views.imports.forms import UploadForm


@require_POST
def upload(request: HttpRequest, domain: Domain) -> HttpResponse:
    _receive_all(request, domain, _form(request, domain))
    return next_step(domain)


@require_POST
def start_with_files(request: HttpRequest) -> HttpResponse:
    team, form = team_of(request), _form(request)
    domain = create_domain(team, form.cleaned_data["name"] or _name_after(str(request.FILES.getlist("files")[0]), team))
    if _receive_all(request, domain, form):
        return next_step(domain)
    delete_domain(domain)
    return redirect("start")


def next_step(domain: Domain) -> HttpResponse:
    """The newest file that waits for a check, or else the accounts."""
    waiting = domain.uploads.order_by("pk").last()
    return redirect("import-check", domain.slug, waiting.pk) if waiting else redirect("imports", domain.slug)


def _form(request: HttpRequest, domain: Domain | None = None) -> UploadForm:
    form = UploadForm(request.POST, domain=domain)
    if not request.FILES.getlist("files"):
        raise UserError("Choose a file first.", field="files")
    if not form.is_valid():
        field = next(iter(form.errors))
        raise UserError(f"{form[field].label}: {form.errors[field][0]}", field=field)
    return form


def _receive_all(request: HttpRequest, domain: Domain, form: UploadForm) -> int:
    """One refused file does not stop the others. Returns how many were taken."""
    taken = 0
    for file in request.FILES.getlist("files"):
        flags = {name: form.cleaned_data[name] for name in ("filtered", "check", "brand") if name in form.fields}
        try:
            receive(domain, file, str(file), form.options(), **flags)
            taken += 1
        except UserError as error:
            messages.error(request, without_flags(str(error)))
    return taken


def _name_after(file_name: str, team: Team) -> str:
    stem = PurePath(file_name.removesuffix(".gz")).stem
    words = " ".join(stem.replace("_", " ").split())[: LONGEST_NAME - 10] or "Import"
    base = words[0].upper() + words[1:]
    taken = {name.casefold() for name in team.domains.values_list("name", flat=True)}
    return next(name for n in count(1) if (name := base if n == 1 else f"{base} {n}").casefold() not in taken)


urlpatterns = [
    domain_page("imports/upload/", upload, "import-upload"),
    page("new/file/", start_with_files, "start-file"),
]
