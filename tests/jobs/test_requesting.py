from datetime import timedelta

import pytest
from django.db import transaction
from django.utils import timezone

from eduadapt.jobs import leases
from eduadapt.jobs.models import Job
from eduadapt.jobs.queries import latest_job
from eduadapt.jobs.running import run_waiting_jobs
from eduadapt.jobs.services import request_job

pytestmark = pytest.mark.usefixtures("db", "handle")


@pytest.mark.parametrize("delays", [(600, 60), (60, 600)])
def test_requests_merge_into_a_waiting_job_at_the_earlier_start(delays):
    first, second = (request_job("learn", "quiz", delay=delay) for delay in delays)
    assert first == second == Job.objects.get()
    assert timedelta(seconds=50) < second.start_at - timezone.now() <= timedelta(seconds=60)


def test_other_kinds_and_subjects_do_not_merge(handle):
    handle(kind="mark")
    assert len({request_job("learn", "a"), request_job("learn", "b"), request_job("mark", "a")}) == 3


def test_a_request_never_merges_into_a_running_job():
    running = leases.claim(request_job("learn", "quiz").pk, ["seat"])
    assert request_job("learn", "quiz") != running


def test_a_request_is_undone_with_the_change_that_called_for_it():
    with transaction.atomic():
        request_job("learn", "quiz")
        transaction.set_rollback(True)
    assert not Job.objects.exists()


def test_a_request_takes_two_statements(django_assert_num_queries):
    with django_assert_num_queries(2):
        request_job("learn", "quiz")


def test_an_unregistered_kind_is_refused():
    with pytest.raises(LookupError, match="lern"):
        request_job("lern", "quiz")


def test_the_latest_job_is_the_running_then_the_waiting_then_the_last_finished():
    assert latest_job("learn", "quiz") is None
    first = leases.claim(request_job("learn", "quiz").pk, ["seat"])
    second = request_job("learn", "quiz")
    assert latest_job("learn", "quiz") == first
    leases.fail(first, "No results.")
    assert latest_job("learn", "quiz") == second
    run_waiting_jobs()
    latest = latest_job("learn", "quiz")
    assert (latest, latest.is_pending, latest.has_failed) == (second, False, False)
