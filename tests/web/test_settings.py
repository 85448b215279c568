import pytest
from django.urls import reverse

from socialminer.accounts.models import Role
from socialminer.corpus.domains import update_domain
from socialminer.corpus.models import Domain
from socialminer.jobs.progress import progress_of
from tests.factories import add, analyse, record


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
    analyse(domain)
    assert save().status_code == 302
    assert not progress_of(domain.pk).busy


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


def test_deleting_takes_an_owner_and_the_name(web, client_as, domain):
    add(domain, [record("Kettles boil over")])
    url = reverse("delete-domain", args=[domain.slug])
    assert client_as(Role.ANALYST).post(url, {"name": "Kettles"}).status_code == 403
    back = f"http://testserver{reverse('settings', args=[domain.slug])}"
    assert "Nothing was deleted" in web.post(url, {"name": "Pans"}, headers={"Referer": back}, follow=True).text
    assert Domain.objects.exists()
    web.post(url, {"name": "kettles"})
    assert not Domain.objects.exists()
