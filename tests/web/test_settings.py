import pytest
from django.urls import reverse

from socialminer.accounts.models import Role
from socialminer.accounts.teams import create_team, set_role
from socialminer.corpus.domains import update_domain
from socialminer.corpus.models import Domain
from socialminer.jobs.progress import progress_of
from tests.factories import add, record


@pytest.fixture
def save(web, domain):
    def post(**changes):
        url = reverse("settings", args=[domain.slug])
        form = web.get(url).context["form"]
        response = web.post(url, {field.name: field.value() for field in form} | changes)
        domain.refresh_from_db()
        return response

    return post


def test_saving_without_a_change_redoes_nothing(save, domain):
    add(domain, [record("Kettles boil over")])
    revision = domain.revision
    assert save().status_code == 302
    assert domain.revision == revision


def test_advanced_settings_are_saved_and_keep_the_stop_words(save, domain):
    add(domain, [record("Kettles boil over")])
    update_domain(domain, topic_settings={"stop_words": ["steam"]})
    save(authority_method="hits", method="classic", window_days=7, step_days=7)
    assert (domain.authority_method, domain.window_days) == ("hits", 7)
    assert domain.topic_settings == {"stop_words": ["steam"], "method": "classic"}
    assert progress_of(domain.pk).busy


@pytest.mark.parametrize(
    ("changes", "message"), [({"step_days": 9}, "no longer than the window"), ({"min_topics": 30}, "cannot be less")]
)
def test_bad_settings_are_explained_and_not_saved(save, domain, changes, message):
    assert message in save(name="Renamed", **changes).text
    assert domain.name == "Kettles"


def test_moving_a_domain_takes_an_owner_of_both_teams(client_as, domain):
    owner, url = client_as(Role.OWNER), reverse("move-domain", args=[domain.slug])
    other = create_team("Other client", client_as().user)
    membership = other.memberships.create(user=owner.user, role=Role.ANALYST)
    assert owner.post(url, {"team": other.pk}).status_code == 403
    set_role(membership, Role.OWNER)
    owner.post(url, {"team": other.pk})
    assert Domain.objects.get().team == other
