"""One library on three subjects, trained once through the real jobs. Each test's changes are rolled back."""

import random
from types import SimpleNamespace

import pytest
from django.db import transaction

from eduadapt.courses.models import Course
from eduadapt.jobs.running import run_waiting_jobs
from feedback.models import Library
from feedback.queries.learnt import learnt_about
from tests.cast import enrol, make_teacher
from tests.reading import add_text

WORDS = {
    "biology": "cell gene protein membrane enzyme tissue organ blood plant seed leaf insect",
    "economics": "price demand supply wage profit tax bank loan trade seller buyer rent",
    "astronomy": "star planet orbit moon galaxy comet telescope sun gravity sky eclipse crater",
}
EACH = 12


def prose(subject, number):
    """The higher the number, the longer the sentences."""
    words = random.Random(f"{subject}{number}").choices(WORDS[subject].split(), k=48)
    step = 2 + number
    return " ".join(f"We see the {' and the '.join(words[at : at + step])}." for at in range(0, len(words), step))


@pytest.fixture(scope="package")
def built(django_db_setup, django_db_blocker):
    with django_db_blocker.unblock(), transaction.atomic():
        course = Course.objects.create(title="Science")
        tutor = make_teacher("tutor")
        course.teachers.add(tutor)
        library = Library.objects.create(course=course)
        texts = {
            subject: [add_text(library, f"{subject} {number}", prose(subject, number)) for number in range(EACH)]
            for subject in WORDS
        }
        run_waiting_jobs()
        yield SimpleNamespace(library=library, texts=texts, tutor=tutor, reader=enrol(course, "reader"))
        transaction.set_rollback(True)


@pytest.fixture
def trained(built, db, client):
    """The client is signed in as its reader."""
    built.library.refresh_from_db()
    client.force_login(built.reader)
    built.prose = prose
    built.topic = lambda subject: topic_of(built.texts[subject][-1])
    return built


def topic_of(document):
    learnt = learnt_about(document.library)
    return int(learnt.main_topics[learnt.rows([document.pk])[0]])
