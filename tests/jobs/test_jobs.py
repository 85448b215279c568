import errno
import subprocess
import sys
import threading
from collections import Counter
from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone
from django.utils.module_loading import import_string

from socialminer.errors import UserError
from socialminer.jobs import celery, leases, worker
from socialminer.jobs.kinds import COMPUTE, FETCH, JobKind, all_kinds
from socialminer.jobs.leases import LeaseLost, claim, free_abandoned
from socialminer.jobs.models import Job
from socialminer.jobs.progress import progress_of
from socialminer.jobs.requests import JobRequest, cancel, request, request_all, retry
from socialminer.jobs.worker import drain, execute, finish

FIRST = JobKind("test.first", "Doing the first", f"{__name__}.handle")
SECOND = JobKind("test.second", "Doing the second", f"{__name__}.handle", after=(FIRST,))
KINDS = [FIRST, SECOND]
handled = []


def handle(assignment, error=""):
    handled.append(assignment.job.key)
    if error == "disk":
        raise OSError(errno.ENOSPC, "No space left on device")
    if error:
        raise UserError("Choose another.") if error == "user" else ValueError("https://secret.example/key")
    return {"key": assignment.job.key}


@pytest.fixture(autouse=True)
def kinds(monkeypatch):
    handled.clear()
    monkeypatch.setattr(worker, "planners", list)
    monkeypatch.setattr(leases, "RETRY_DELAY", timedelta(0))
    for kind in KINDS:
        monkeypatch.setitem(all_kinds(), kind.name, kind)


def test_a_job_runs_once_for_each_version(db):
    for version in "112":
        request(FIRST, JobRequest("a", version=version))
        finish(KINDS, Job.objects.all())
    assert handled == ["a", "a"]
    assert Job.objects.get().result == {"key": "a"}


def test_a_version_asked_for_during_a_run_runs_afterwards_and_never_beside_it(db):
    request(FIRST, JobRequest("a", version="1"))
    assignment = claim(KINDS, Job.objects.all())
    request(FIRST, JobRequest("a", version="2"))
    assert claim(KINDS, Job.objects.all()) is None
    execute(assignment)
    assert claim(KINDS, Job.objects.all()).job.version == "2"


def test_a_job_waits_for_earlier_kinds_of_its_own_domain_only(db):
    request_all(SECOND, [JobRequest("blocked", 1), JobRequest("free", 2)])
    request(FIRST, JobRequest("first", 1))
    drain(KINDS, Job.objects.all())
    assert handled == ["free", "first", "blocked"]


def test_a_command_does_what_is_in_its_way_but_waits_for_no_poll(db, monkeypatch):
    poll = JobKind("test.poll", "Polling", FIRST.handler, FETCH)
    last = JobKind("test.last", "Doing the last", FIRST.handler, after=(FIRST, poll))
    monkeypatch.setitem(all_kinds(), last.name, last)
    for kind in (poll, last, FIRST):
        request(kind, JobRequest(kind.name, 1))
    finish([last], Job.objects.filter(key=last.name))
    assert handled == [FIRST.name, last.name]


def test_an_expired_worker_cannot_publish(db):
    request(FIRST, JobRequest("a"))
    slow = claim(KINDS, Job.objects.all())
    Job.objects.update(leased_until=timezone.now() - timedelta(seconds=1))
    free_abandoned()
    assert claim(KINDS, Job.objects.all())
    with pytest.raises(LeaseLost), slow.publishing():
        pass
    slow.succeed(None)
    assert Job.objects.get().state == Job.State.RUNNING


def test_a_dead_processes_job_is_taken_over_at_once_but_not_for_ever(db):
    with subprocess.Popen([sys.executable, "-c", ""]) as dead:
        dead.wait()
    request(FIRST, JobRequest("a"))
    for _ in range(leases.MAX_DEATHS):
        assert claim(KINDS, Job.objects.all())
        free_abandoned()
        assert Job.objects.get().state == Job.State.RUNNING
        Job.objects.update(worker_pid=dead.pid)
        free_abandoned()
    assert Job.objects.get().state == Job.State.FAILED


@pytest.mark.parametrize(("error", "attempts", "said"), [("user", 1, "Choose another."), ("bug", 3, "ValueError")])
def test_a_failing_job_stops_and_says_why(db, error, attempts, said):
    request(FIRST, JobRequest("a", 1, arguments={"error": error}))
    assert len(finish(KINDS, Job.objects.all())) == 1
    assert len(handled) == attempts
    [failure] = progress_of(1).failures
    assert said in failure
    assert "secret" not in failure


def test_a_full_disk_does_not_count_against_a_job(db):
    request(FIRST, JobRequest("a", arguments={"error": "disk"}))
    for _ in range(leases.MAX_FAILURES + 1):
        with pytest.raises(OSError, match="No space"):
            drain(KINDS, Job.objects.all())
    assert Job.objects.get().state == Job.State.WAITING


def test_a_cancelled_job_publishes_nothing_and_can_be_retried(db):
    request(FIRST, JobRequest("a"))
    assignment = claim(KINDS, Job.objects.all())
    cancel(Job.objects.all())
    with pytest.raises(LeaseLost), assignment.publishing():
        pass
    retry(Job.objects.all())
    assert finish(KINDS, Job.objects.all()) == []
    assert handled == ["a"]


def test_progress_counts_finished_and_partly_done_jobs(db):
    request_all(FIRST, [JobRequest(key, 1) for key in "abcd"])
    execute(claim(KINDS, Job.objects.all()))
    claim(KINDS, Job.objects.all()).renew(done=1, total=2)
    progress = progress_of(1)
    assert (progress.busy, progress.label, progress.percent) == (True, "Doing the first", 37)
    assert not progress_of(2).busy


def test_racing_workers_do_each_job_once(transactional_db):
    def work():
        drain(KINDS, Job.objects.all())
        connection.close()

    request_all(FIRST, [JobRequest(str(n)) for n in range(60)])
    threads = [threading.Thread(target=work) for _ in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert Counter(handled) == {str(n): 1 for n in range(60)}


def test_a_computing_process_leaves_a_new_job_to_idle_workers_for_a_moment(db, settings, monkeypatch):
    monkeypatch.setattr(leases, "_held", {})
    settings.REDIS_URL = "redis://127.0.0.1:1/0"
    request_all(FIRST, [JobRequest("held"), JobRequest("new")])
    assert celery._offered(COMPUTE).count() == 2
    held = claim(KINDS, Job.objects.filter(key="held"))
    assert not celery._offered(COMPUTE).exists()
    Job.objects.update(requested_at=timezone.now() - timedelta(minutes=1))
    assert celery._offered(COMPUTE).filter(key="new").exists()
    held.hand_back()


def test_every_kind_of_job_names_a_handler_that_exists():
    assert all(callable(import_string(kind.handler)) for kind in all_kinds().values())
