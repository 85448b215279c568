"""Who may see or change a domain. Every page and API route comes through here."""

from django.core.exceptions import PermissionDenied
from django.db.models import F, QuerySet
from django.http import Http404

from socialminer.accounts.models import Role, User
from socialminer.corpus.models import Domain


def domains_of(user: User) -> QuerySet[Domain]:
    """The user's domains, each with their `role` in its team."""
    mine = Domain.objects.filter(team__memberships__user=user).annotate(role=F("team__memberships__role"))
    return mine.select_related("query").order_by("name")


def open_domain(user: User, slug: str, needs: Role = Role.VIEWER) -> Domain:
    """Another team's domain is not found, so that its name does not leak."""
    domain = domains_of(user).filter(slug=slug).first()
    if domain is None:
        raise Http404
    if domain.role < needs:  # type: ignore[attr-defined]
        raise PermissionDenied(f"This needs the role of {needs.label.lower()}.")
    return domain
