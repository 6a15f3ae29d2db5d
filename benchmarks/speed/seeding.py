"""Adds to a running site's simulated course: `gradebook`, or `library`, which starts a training of topics."""

# ruff: noqa: E402

import sys
from random import Random

import django

django.setup()

from django.db import transaction
from django.utils import timezone

from benchmarks.topics import simulate
from eduadapt.courses.models import Activity, Assignment, Course, Result
from eduadapt.jobs.models import Job
from eduadapt.jobs.services import request_job
from feedback.models import Library
from feedback.queries.learnt import TRAIN_TOPICS
from feedback.services.documents import add_texts
from feedback.texts.plain import Text

QUIZZES = 20
DOCUMENTS, WORDS, SUBJECTS = 6000, 800, 30


def gradebook(course: Course) -> None:
    chance, learners = Random(0), list(course.enrolments.values_list("learner", flat=True))
    for number in range(course.activities.count(), QUIZZES):
        quiz = Activity.objects.create(course=course, kind="quiz", title=f"Quiz {number + 1}", link="/")
        Assignment.objects.create(activity=quiz, due_at=timezone.now())
        results = [Result(activity=quiz, learner_id=each, out_of=20) for each in learners if chance.random() < 0.95]
        for result in results:
            result.score, result.is_exact = chance.randrange(21), chance.random() < 0.8
            result.band_number = int(result.score // 7)
            result.band = ("Low", "Middle", "High")[result.band_number]
            result.confidence = None if result.is_exact else chance.uniform(0.8, 1)
        Result.objects.bulk_create(results)


def library(course: Course) -> None:
    shelf = Library.objects.create(course=course)
    add_texts(shelf, [Text(text[:40], text) for text in simulate(DOCUMENTS, WORDS, SUBJECTS)[0]])
    Job.objects.filter(state=Job.State.WAITING).delete()
    request_job(TRAIN_TOPICS, str(shelf.pk))


if __name__ == "__main__":
    with transaction.atomic():
        {"gradebook": gradebook, "library": library}[sys.argv[1]](Course.objects.get())
