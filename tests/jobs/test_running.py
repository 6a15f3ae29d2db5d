import errno
import time
from datetime import timedelta

import pytest
from django.utils import timezone

from eduadapt.courses.models import Course
from eduadapt.jobs import leases
from eduadapt.jobs.models import Job
from eduadapt.jobs.running import JobError, Run, run_job, run_waiting_jobs
from eduadapt.jobs.services import request_job

pytestmark = pytest.mark.usefixtures("db", "handle")


def raising(error):
    def handler(run):
        raise error

    return handler


def test_waiting_jobs_and_their_follow_ups_run_whatever_their_delay(handle):
    marked = []
    handle(lambda run: request_job("mark", run.subject, delay=60))
    handle(lambda run: marked.append(run.subject), kind="mark")
    request_job("learn", "quiz", delay=60)
    run_waiting_jobs()
    assert marked == ["quiz"]
    assert list(Job.objects.values_list("state", "progress")) == [("done", 1)] * 2


def test_a_job_error_fails_at_once_in_its_own_words(handle):
    handle(raising(JobError("The quiz has no questions.")))
    request_job("learn", "quiz")
    run_waiting_jobs()
    job = Job.objects.get()
    assert (job.has_failed, job.tries, job.error) == (True, 1, "The quiz has no questions.")


def test_another_error_is_tried_again_later_then_fails_without_its_details(handle, caplog):
    handle(raising(ValueError("singular matrix")))
    run_job(request_job("learn", "quiz").pk, ["seat"])
    assert Job.objects.filter(state="waiting", start_at__gt=timezone.now()).exists()
    run_waiting_jobs()
    job = Job.objects.get()
    assert (job.has_failed, job.tries) == (True, leases.MAX_TRIES)
    assert "administrator" in job.error
    assert "singular matrix" not in job.error
    assert "singular matrix" in caplog.text


def test_a_job_outlasts_a_full_disk(handle):
    handle(raising(OSError(errno.ENOSPC, "No space left on device")))
    job = request_job("learn", "quiz")
    for _ in range(2 * leases.MAX_TRIES):
        run_job(job.pk, ["seat"])
    handle()
    run_waiting_jobs()
    assert Job.objects.get().state == "done"


def test_a_retry_gives_way_to_a_newer_request_and_brings_it_forward():
    running = leases.claim(request_job("learn", "quiz").pk, ["seat"])
    newer = request_job("learn", "quiz", delay=600)
    leases.try_again(running, delay=0)
    assert Job.objects.get(start_at__lte=timezone.now()) == newer


def test_a_repeated_message_runs_nothing():
    job = request_job("learn", "quiz")
    assert [run_job(job.pk, ["seat"]) for _ in range(2)] == [True, False]


def test_two_jobs_of_one_kind_and_subject_never_run_at_once():
    first = leases.claim(request_job("learn", "quiz").pk, ["one"])
    second = request_job("learn", "quiz")
    assert not run_job(second.pk, ["two"])
    leases.finish(first)
    assert run_job(second.pk, ["two"])


def test_a_job_needs_a_free_seat():
    leases.claim(request_job("learn", "a").pk, ["one"])
    job = request_job("learn", "b")
    assert leases.claim(job.pk, ["one"]) is None
    assert leases.claim(job.pk, ["one", "two"]).seat == "two"


def test_a_run_that_lost_its_lease_publishes_nothing_and_leaves_its_successor_alone(handle):
    def overtaken(run):
        leases.try_again(Job.objects.get(), delay=0)
        leases.claim(Job.objects.get().pk, ["another worker"])
        with run.publishing():
            Course.objects.create(title="Stale")

    handle(overtaken)
    run_job(request_job("learn", "quiz").pk, ["seat"])
    assert not Course.objects.exists()
    assert list(Job.objects.values_list("state", "seat")) == [("running", "another worker")]


def test_an_error_while_publishing_undoes_all_of_it(handle):
    def half_done(run):
        with run.publishing():
            Course.objects.create(title="Half")
            raise JobError("No.")

    handle(half_done)
    request_job("learn", "quiz")
    run_waiting_jobs()
    assert Job.objects.get().has_failed
    assert not Course.objects.exists()


def test_a_publish_that_outlasts_the_lease_ends_with_a_fresh_one(monkeypatch, settings):
    job, an_age = leases.claim(request_job("learn", "quiz").pk, ["seat"]), 2 * settings.JOB_LEASE_SECONDS
    with Run(job).publishing():
        now, seconds = timezone.now() + timedelta(seconds=an_age), time.monotonic() + an_age
        monkeypatch.setattr(timezone, "now", lambda: now)
        monkeypatch.setattr(time, "monotonic", lambda: seconds)
    monkeypatch.undo()
    assert Job.objects.get().lease_ends_at > now
    # The heartbeat, which worked out its time before it waited for the lock.
    assert leases.renew(job)
    assert Job.objects.get().lease_ends_at > now
