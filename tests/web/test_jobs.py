from django.urls import reverse

from socialminer.accounts.models import Role
from socialminer.jobs.models import Job
from socialminer.jobs.progress import progress_of
from socialminer.jobs.worker import plan
from tests.factories import add, analyse, record


def test_a_job_can_be_cancelled_and_retried(client_as, domain):
    add(domain, [record("Kettles boil over")])
    plan()
    analyst, job = client_as(Role.ANALYST), Job.objects.get(kind="analysis.authority")
    url = reverse("change-jobs", args=[job.pk])
    assert "Ranking by links" in analyst.get(reverse("jobs")).text
    assert "Ranking by links" not in client_as(outsider=True).get(reverse("jobs")).text
    assert client_as(outsider=True).post(url, {"cancel": ""}).status_code == 404
    assert client_as(Role.VIEWER).post(url, {"cancel": ""}).status_code == 403

    assert "It was cancelled." in analyst.post(url, {"cancel": ""}, follow=True).text
    analyst.post(url, {"retry": ""})
    analyse(domain)
    assert not progress_of(domain.pk).failures
    assert "Ranking by links" in analyst.get(reverse("jobs"), {"tab": "done"}).text


def test_only_administrators_see_the_servers_health(web, client_as):
    assert "Worker down" in web.get(reverse("jobs")).text
    assert "Worker" not in client_as(Role.OWNER).get(reverse("jobs")).text
