import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection, transaction

from eduadapt.courses.models import Course
from eduadapt.jobs.models import Job
from eduadapt.jobs.running import run_job
from eduadapt.jobs.services import request_job

pytestmark = pytest.mark.usefixtures("transactional_db", "handle")


def elsewhere(pool, function, *arguments):
    def call():
        try:
            return function(*arguments)
        finally:
            connection.close()

    return pool.submit(call)


def test_a_class_finishing_at_once_makes_one_job():
    together = threading.Barrier(8)

    def finish():
        together.wait()
        return request_job("learn", "quiz")

    with ThreadPoolExecutor(8) as pool:
        requests = [elsewhere(pool, finish) for _ in range(8)]
    assert {request.result() for request in requests} == {Job.objects.get()}


def test_a_merged_job_sees_the_change_that_merged_into_it(handle):
    seen = []
    handle(lambda run: seen.append(Course.objects.count()))
    job = request_job("learn", "quiz")
    with ThreadPoolExecutor() as pool, transaction.atomic():
        Course.objects.create(title="Algebra")
        assert request_job("learn", "quiz", delay=60) == job
        elsewhere(pool, run_job, job.pk, ["seat"])
        time.sleep(0.3)
    assert seen == [1]
