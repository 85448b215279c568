"""Keys, passwords and feeds' addresses go in and never come out."""

import pytest
from django.urls import reverse

from socialminer.accounts.models import Activity
from socialminer.alerts.models import MailServer, Target
from socialminer.monitoring.models import Credential
from tests.factories import add, record
from tests.web.routes import address, all_routes

SECRET = "s3cret"


@pytest.mark.django_db(transaction=True)  # The activity log notes only what is committed.
def test_no_page_reply_or_export_shows_a_stored_secret(web, api, domain):
    add(domain, [record("Kettles boil over")])
    mail = {"host": "127.0.0.1", "port": 1, "security": "none", "sender": "a@example.com", "username": "a"}
    web.post(reverse("mail"), mail | {"password": SECRET})
    web.post(reverse("targets"), {"name": "Hook", "team": domain.team_id, "url": f"json://127.0.0.1:1/{SECRET}"})
    web.post(reverse("keys"), {"service": "bluesky", "identifier": "ann", "password": SECRET})
    web.post(reverse("sources-add", args=[domain.slug]), {"feeds": f"http://ann:{SECRET}@127.0.0.1:1/{SECRET}"})
    assert [model.objects.count() for model in (MailServer, Target, Credential)] == [1, 1, 1]
    feed = domain.sources.get(kind="feed")

    addresses = [address(route, domain, feed.pk) for route, _ in all_routes()]
    addresses += [reverse("report-download", args=[domain.slug, name]) for name in ("html", "json", "csv")]
    for url in addresses:
        response = (api if url.startswith("/api/") else web).get(url)
        assert SECRET.encode() not in response.getvalue(), url
    assert Activity.objects.count() == 4
    assert not Activity.objects.filter(sentence__contains=SECRET).exists()
