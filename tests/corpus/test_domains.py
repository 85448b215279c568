import pytest
from django.core.exceptions import PermissionDenied
from django.http import Http404

from socialminer.accounts.models import Membership, Role, Team, User
from socialminer.corpus.access import open_domain
from socialminer.corpus.domains import create_domain, delete_domain, find_domain, update_domain
from socialminer.corpus.models import Article
from socialminer.corpus.select.selection import Selection
from socialminer.errors import UserError
from socialminer.jobs.models import Job
from tests.factories import add, analyse, record


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"name": " "}, "needs a name"),
        ({"time_zone": "../etc"}, "not a time zone"),
        ({"window_days": 0}, "window can be"),
        ({"step_days": 5}, "left out"),
        ({"window_days": 90, "step_days": 1}, "longer step"),
    ],
)
def test_bad_settings_are_refused_with_their_cause(domain, fields, cause):
    with pytest.raises(UserError, match=cause):
        update_domain(domain, **fields)


def test_names_are_unique_in_a_team_only(domain):
    with pytest.raises(UserError, match="already"):
        create_domain(domain.team, "KETTLES")
    assert find_domain(" kettles ") == domain
    other = create_domain(Team.objects.create(name="Other"), "Kettles")
    with pytest.raises(UserError, match="/kettles-2"):
        find_domain("Kettles")
    assert find_domain("/kettles-2") == other


def test_access_follows_team_and_role(domain):
    viewer, stranger = (User.objects.create_user(name) for name in ("viewer", "stranger"))
    Membership.objects.create(user=viewer, team=domain.team, role=Role.VIEWER)
    Membership.objects.create(user=viewer, team=Team.objects.create(name="Own"), role=Role.OWNER)
    assert open_domain(viewer, domain.slug) == domain
    with pytest.raises(PermissionDenied):
        open_domain(viewer, domain.slug, Role.ANALYST)
    with pytest.raises(Http404):
        open_domain(stranger, domain.slug)


def test_deleting_a_domain_leaves_the_others_alone(domain):
    other = create_domain(domain.team, "Toasters")
    for one in (domain, other):
        add(one, [record("Kettle boils", url="https://a.example/1"), record(text="Yes", parent="https://a.example/1")])
        analyse(one)
    delete_domain(domain)
    assert (Article.objects.count(), Selection(other, query="kettle").count()) == (2, 1)
    assert not Job.objects.filter(domain_id=domain.pk).exists()
