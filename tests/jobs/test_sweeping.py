from datetime import timedelta

import pytest
from django.utils import timezone

from eduadapt.jobs import leases
from eduadapt.jobs.models import Job
from eduadapt.jobs.services import request_job
from eduadapt.jobs.sweeping import KEEP_FINISHED, RESEND_AFTER, prune, seats_by_queue, sweep

pytestmark = pytest.mark.usefixtures("db", "handle")

SEATS = seats_by_queue("worker", ["short", "long"], 3)


def swept(seats=SEATS):
    sent = []
    sweep(seats, lambda job_id, queue: sent.append((Job.objects.get(pk=job_id).subject, queue)))
    return sent


def test_a_job_is_sent_when_due_and_again_if_nobody_claims_it():
    request_job("learn", "later", delay=60)
    request_job("learn", "now")
    assert [swept(), swept()] == [[("now", "long")], []]
    Job.objects.update(sent_at=timezone.now() - RESEND_AFTER)
    assert swept() == [("now", "long")]


def test_long_jobs_leave_a_place_for_short_ones(handle):
    handle(kind="mark", queue="short")
    leases.claim(request_job("learn", "running").pk, SEATS["long"])
    for subject in "abc":
        request_job("learn", subject)
    request_job("mark", "d")
    assert swept() == [("d", "short"), ("a", "long")]


def test_a_worker_of_one_queue_gives_it_every_place_and_sends_for_no_other(handle):
    handle(kind="mark", queue="short")
    for kind, subject in [("mark", "a"), ("learn", "b"), ("learn", "c")]:
        request_job(kind, subject)
    assert swept(seats_by_queue("worker", ["long"], 2)) == [("b", "long"), ("c", "long")]


def test_a_job_whose_twin_runs_holds_up_no_other():
    leases.claim(request_job("learn", "a").pk, SEATS["long"])
    request_job("learn", "a")
    request_job("learn", "b")
    assert swept() == [("b", "long")]


def test_a_job_that_kills_every_worker_fails_in_the_end():
    job = request_job("learn", "quiz")
    for _ in range(leases.MAX_TRIES):
        assert swept() == [("quiz", "long")]
        leases.claim(job.pk, SEATS["long"])
        Job.objects.update(lease_ends_at=timezone.now() - timedelta(seconds=1))
        assert swept({}) == []
    assert Job.objects.get().has_failed


def test_an_idle_sweep_is_one_read(django_assert_num_queries):
    leases.claim(request_job("learn", "quiz").pk, SEATS["long"])
    with django_assert_num_queries(1):
        assert swept() == []


def test_only_jobs_that_finished_long_ago_are_pruned():
    long_ago = timezone.now() - KEEP_FINISHED
    Job.objects.create(subject="old", state="done", finished_at=long_ago)
    Job.objects.create(subject="recent", state="failed", finished_at=timezone.now())
    Job.objects.create(subject="waiting", requested_at=long_ago)
    prune(None)
    assert set(Job.objects.values_list("subject", flat=True)) == {"recent", "waiting"}
