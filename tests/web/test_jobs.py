from django.urls import reverse

from socialminer.accounts.models import Role
from socialminer.jobs.models import Job
from socialminer.jobs.progress import progress_of
from socialminer.jobs.worker import plan
from socialminer.operations.trash import put_in_trash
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


def test_a_failure_can_be_dismissed_and_shows_again_if_it_recurs(web, domain):
    add(domain, [record("Kettles boil over")])
    plan()
    job, stories = Job.objects.filter(kind="analysis.authority"), reverse("stories", args=[domain.slug])
    Job.objects.update(state=Job.State.DONE)
    job.update(state=Job.State.FAILED, error="The kettle is empty.")
    assert "The kettle is empty." in web.get(stories).text
    answer = web.post(reverse("retry", args=[domain.slug]), {"dismiss": "", "next": stories}, follow=True)
    assert answer.request["PATH_INFO"] == stories
    plan()
    assert "The kettle is empty." not in answer.text + web.get(reverse("jobs"), {"tab": "failed"}).text

    assert "Dismissed" in web.get(reverse("jobs"), {"tab": "done"}).text
    web.post(reverse("change-jobs", args=[job.get().pk]), {"retry": ""})
    job.update(state=Job.State.FAILED, error="It is still empty.")
    assert progress_of(domain.pk).failures == ("Ranking by links failed. It is still empty.",)
    web.post(reverse("change-jobs", args=[job.get().pk]), {"dismiss": ""})
    assert not progress_of(domain.pk).failures


def test_cancelling_what_has_ended_says_so(web, domain):
    add(domain, [record("Kettles boil over")])
    analyse(domain)
    answer = web.post(reverse("change-jobs", args=[Job.objects.get(kind="analysis.authority").pk]), {"cancel": ""})
    assert "Nothing was cancelled" in answer.text


def test_a_deleted_domain_keeps_its_name_in_the_list(web, domain):
    put_in_trash(domain)
    listed = web.get(reverse("jobs")).text
    assert "<span>Kettles</span>" in listed
    assert 'name="cancel"' not in listed


def test_cancelling_a_download_leaves_other_peoples_alone(client_as, domain):
    add(domain, [record("Kettles boil over")])
    owner, analyst, viewer = (client_as(role) for role in (Role.OWNER, Role.ANALYST, Role.VIEWER))
    for client in (owner, viewer):
        client.get(reverse("report-download", args=[domain.slug, "pdf"]))
    reports = Job.objects.filter(kind="reports.render")
    owners, viewers = (reverse("change-jobs", args=[reports.get(user_id=one.user.pk).pk]) for one in (owner, viewer))
    assert f"Writing a report for {viewer.user}" in owner.get(reverse("jobs")).text

    owner.post(owners, {"cancel": ""})
    assert analyst.post(viewers, {"cancel": ""}).status_code == 403
    assert reports.get(user_id=viewer.user.pk).state == Job.State.WAITING
    assert not progress_of(domain.pk).failures
    viewer.post(viewers, {"cancel": ""})
    assert reports.get(user_id=viewer.user.pk).state == Job.State.FAILED
