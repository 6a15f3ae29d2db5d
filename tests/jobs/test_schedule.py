from datetime import timedelta
from uuid import uuid4

import pytest
from django.contrib.sessions.models import Session
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db.models import F
from django.utils import timezone

from assessment.queries.readiness import LEARN
from eduadapt.accounts.models import FailedTry
from eduadapt.accounts.services.throttle import note_wrong_password
from eduadapt.courses.models import StagedFile
from eduadapt.courses.services.staging import stage_file
from eduadapt.jobs.catching_up import catch_up
from eduadapt.jobs.kinds import JobKind, job_kinds, training_kinds
from eduadapt.jobs.models import Job
from eduadapt.jobs.running import run_waiting_jobs
from eduadapt.jobs.schedule import request_periodic_jobs
from eduadapt.jobs.stamps import stamp_of
from eduadapt.jobs.sweeping import KEEP_FINISHED, prune
from feedback.queries.learnt import TRAIN_LEARNERS, TRAIN_TOPICS
from tests.quizzes import make_quiz, sit
from tests.reading import make_library, rate_as

pytestmark = pytest.mark.django_db


def test_a_periodic_job_waits_once_for_each_turn(monkeypatch, settings):
    monkeypatch.setitem(job_kinds, "weekly", JobKind("builtins.id", "short", every=timedelta(weeks=1)))
    settings.NIGHT_HOUR = 23
    request_periodic_jobs()
    request_periodic_jobs()
    first = Job.objects.get(kind="weekly").start_at
    assert (first.weekday(), first.hour, first.minute) == (0, 23, 0)
    assert timezone.now() < first <= timezone.now() + timedelta(weeks=1, seconds=1)
    # As by a worker whose clock is ahead.
    run_waiting_jobs("weekly")
    request_periodic_jobs()
    second = Job.objects.get(kind="weekly", state="waiting").start_at
    assert abs(second - first - timedelta(weeks=1)) < timedelta(seconds=30)


@pytest.fixture
def caught_up(monkeypatch):
    """The trainings that a night asks for. They then succeed, without the cost of the mathematics."""
    for name in training_kinds():
        monkeypatch.setitem(job_kinds, name, JobKind("builtins.id", "long", fits=job_kinds[name].fits))

    def night():
        Job.objects.filter(state="waiting").delete()
        catch_up(None)
        asked = set(Job.objects.filter(state="waiting").values_list("kind", "subject"))
        run_waiting_jobs()
        return asked

    return night


def test_the_night_retrains_what_changed_or_failed_and_nothing_else(course, student, classmate, caught_up):
    quiz, other, _untaken = (make_quiz(course, 2) for _ in range(3))
    library = make_library(course)
    routing, topics, learners = (
        (LEARN, str(quiz.pk)),
        (TRAIN_TOPICS, str(library.pk)),
        (TRAIN_LEARNERS, str(library.pk)),
    )
    attempt = sit(quiz, student)
    sit(other, student)
    assert caught_up() == {routing, (LEARN, str(other.pk)), topics}
    assert caught_up() == set()

    sit(quiz, classmate)
    rate_as(student, library.documents.first(), 3)
    assert caught_up() == {routing, learners}

    attempt.delete()
    Job.objects.filter(kind=TRAIN_TOPICS).update(state="failed")
    assert caught_up() == {routing, topics}

    Job.objects.update(finished_at=F("finished_at") - KEEP_FINISHED)
    prune(None)
    assert Job.objects.count() == 4
    assert caught_up() == set()


def test_every_training_runs_on_the_long_queue_and_survives_the_loss_of_its_subject():
    assert {job_kinds[name].queue for name in training_kinds()} == {"long"}
    assert all(stamp_of(name, str(uuid4())) for name in training_kinds())


def test_the_night_clears_what_has_expired_though_nobody_comes(client, course, teacher, monkeypatch):
    client.force_login(teacher)
    note_wrong_password("teacher", "127.0.0.1")
    stage_file(teacher, course, name="class.csv", content=b"Ana")
    files = [default_storage.save(f"{folder}/old", ContentFile(b"Ana")) for folder in ("transcripts", "imports")]

    def left_after_a_night():
        prune(None)
        return [each.objects.exists() for each in (Session, FailedTry, StagedFile)] + [
            *map(default_storage.exists, files)
        ]

    assert all(left_after_a_night())
    later = timezone.now() + timedelta(days=15)
    monkeypatch.setattr(timezone, "now", lambda: later)
    assert not any(left_after_a_night())
