"""Bring a file of questions into a bank, wholly or not at all.

The questions are written in short batches into a holding course that nobody teaches, and moved in one transaction.
"""

from collections.abc import Sequence
from datetime import timedelta
from tempfile import TemporaryFile
from uuid import UUID

from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction
from django.utils import timezone

from assessment.formats.bank import Bank
from assessment.formats.staged import Contents, fingerprint_of, pack
from assessment.models import Media, Passage, Question, QuestionImport, QuestionVersion, Quiz
from assessment.queries.exchange import IMPORT, known_questions
from assessment.services.quizzes import follow_bank, revise
from eduadapt.courses import names
from eduadapt.courses.models import Course, Topic
from eduadapt.courses.services.staging import KEPT_FOR
from eduadapt.jobs.services import request_job
from eduadapt.media import delete_older_files

DELETED_AT_ONCE = 100
# A file that is confirmed at the last moment must outlast its job.
GRACE = timedelta(hours=6)


def stage_import(
    course: Course, bank: Bank, *, filename: str, user_id: int | None, quiz: Quiz | None
) -> QuestionImport:
    forget_old_files()
    record = QuestionImport(course=course, quiz=quiz, user_id=user_id, filename=filename)
    fingerprints = [fingerprint_of(question.draft) for question in bank.questions]
    warned = [place for place, question in enumerate(bank.questions) if question.warnings]
    with TemporaryFile() as file:
        pack(bank, Contents(fingerprints, warned, list(known_questions(course, fingerprints))), file)
        default_storage.save(record.path, File(file))
    record.save()
    return record


def forget_old_files() -> None:
    long_ago = timezone.now() - KEPT_FOR
    QuestionImport.objects.filter(confirmed_at=None, created_at__lt=long_ago).delete()
    delete_older_files("imports", long_ago - GRACE)


@transaction.atomic
def confirm_import(record: QuestionImport) -> None:
    if QuestionImport.objects.filter(pk=record.pk, published_at=None).update(confirmed_at=timezone.now()):
        request_job(IMPORT, str(record.pk))


@transaction.atomic
def open_holding(record: QuestionImport) -> Course:
    record.holding = Course.objects.create(title=f"Importing {record.filename}"[:150])
    record.save(update_fields=["holding"])
    return record.holding


def discard(holding: Course) -> None:
    while batch := list(holding.questions.values_list("pk", flat=True)[:DELETED_AT_ONCE]):
        Question.objects.filter(pk__in=batch).delete()
    Course.objects.filter(pk=holding.pk).delete()


@transaction.atomic
def publish(record: QuestionImport, holding: Course, question_ids: Sequence[UUID]) -> None:
    """`question_ids` are all the file's, new or not. Raises `ValidationError` if the quiz cannot take them."""
    course = record.course
    _move_topics(holding, course)
    _move_passages(holding, course)
    held = Media.objects.filter(course=course).values("name")
    Media.objects.filter(course=holding).exclude(name__in=held).update(course=course)
    holding.questions.update(course=course)
    if quiz := record.live_quiz:
        revise(quiz, lambda layout: layout.order.extend(question_ids))
    follow_bank(course)
    QuestionImport.objects.filter(pk=record.pk).update(published_at=timezone.now())
    Course.objects.filter(pk=holding.pk).delete()


def _move_topics(holding: Course, course: Course) -> None:
    own = {names.key(topic.name): topic for topic in Topic.objects.filter(course=course)}
    for topic in Topic.objects.filter(course=holding):
        if namesake := own.get(names.key(topic.name)):
            Question.topics.through.objects.filter(topic=topic).update(topic=namesake)
            topic.delete()
    Topic.objects.filter(course=holding).update(course=course)


def _move_passages(holding: Course, course: Course) -> None:
    own = {(passage.title, passage.text): passage for passage in course.passages.all()}
    for passage in holding.passages.all():
        if twin := own.get((passage.title, passage.text)):
            QuestionVersion.objects.filter(passage=passage).update(passage=twin)
            passage.delete()
    Passage.objects.filter(course=holding).update(course=course)
