"""Store an uploaded table of results, wholly or not at all."""

from collections.abc import Iterator, Sequence
from typing import TypeVar
from uuid import UUID

import numpy as np
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from assessment.drafts import Draft
from assessment.importing.points_table import PointsTable
from assessment.models import Attempt, Quiz, Upload
from assessment.queries.sheets import Sheet, sheet_of
from assessment.queries.uploads import UploadRow, plan_upload
from assessment.services.learning import relearn_sharing
from assessment.services.placing import place_exactly
from assessment.services.questions import create_question
from assessment.services.quizzes import add_questions
from assessment.services.results import record_results
from eduadapt.accounts.models import ExternalId, Learner

# SQLite has one writer, so students' answers get their turn between batches.
BATCH = 500
T = TypeVar("T")


def _batches(things: Sequence[T]) -> Iterator[Sequence[T]]:
    return (things[start : start + BATCH] for start in range(0, len(things), BATCH))


def latest_upload(quiz: Quiz) -> Upload | None:
    return quiz.uploads.exclude(published_at=None).order_by("published_at").last()


def import_table(
    quiz: Quiz,
    table: PointsTable,
    *,
    user_id: int | None,
    maxima: Sequence[float] = (),
    attach: bool = True,
    empty_is_blank: bool = False,
    namesakes_are_new: bool = False,
) -> Upload | None:
    """Store the rows that are new, if any are. With `maxima`, the columns first become the quiz's questions."""
    if maxima:
        table.check_maxima(dict(zip(table.questions, maxima, strict=True)))
        _make_questions(quiz, table.questions, maxima)
    after = latest_upload(quiz)
    plan = plan_upload(quiz, table, attach=attach, empty_is_blank=empty_is_blank)
    rows, sheet = plan.new_rows, sheet_of(quiz.version_id)
    if not rows:
        return None
    if namesakes_are_new:
        for row in plan.namesakes:
            row.replaces = None
    upload = Upload.objects.create(quiz=quiz, filename=plan.table.filename, students=len(rows), user_id=user_id)
    try:
        source = f"results:{upload.pk if namesakes_are_new else quiz.activity.course_id}"
        for batch in _batches(rows):
            _store_batch(upload, sheet, batch, source)
        _publish(upload, rows, after=after)
    except BaseException:
        _erase(upload)
        raise
    return upload


@transaction.atomic
def _make_questions(quiz: Quiz, names: Sequence[str], maxima: Sequence[float]) -> None:
    if sheet_of(Quiz.objects.select_for_update(no_key=True).get(pk=quiz.pk).version_id).items:
        raise ValidationError(_("This quiz has just been given questions. Check it before you upload again."))
    drafts = [Draft(name=name, points=points) for name, points in zip(names, maxima, strict=True)]
    add_questions(quiz, [create_question(quiz.activity.course, draft) for draft in drafts])


@transaction.atomic
def _store_batch(upload: Upload, sheet: Sheet, rows: Sequence[UploadRow], source: str) -> list[Attempt]:
    past = _past_students([row.label for row in rows if not row.student and not row.replaces], source)
    attempts = []
    for row in rows:
        points, blanks = row.points, set(np.flatnonzero(row.blank).tolist())
        learner_id = row.student.pk if row.student else row.replaces.attempt.learner_id if row.replaces else None
        if row.replaces:
            blanks |= {index for index in row.replaces.blanks if np.isnan(points[index])}
            points = np.where(np.isnan(points), row.replaces.points, points)
        attempt = Attempt(
            quiz_id=upload.quiz_id,
            version_id=sheet.version.pk,
            learner_id=learner_id or past[row.label[:150]],
            upload=upload,
            taken_as=Attempt.TakenAs.UPLOADED,
            # Whole numbers are stored without their ".0", which halves a row.
            points=[None if each != each else int(each) if each.is_integer() else each for each in points.tolist()],
            trial_points=[None] * len(sheet.trials),
            blanks=sorted(blanks),
            started_at=upload.created_at,
            finished_at=upload.created_at,
        )
        if None not in attempt.points:
            place_exactly(attempt, sheet)
        attempts.append(attempt)
    return Attempt.objects.bulk_create(attempts)


def _past_students(labels: Sequence[str], source: str) -> dict[str, UUID]:
    """Return a learner without an account for each label."""
    labels = [label[:150] for label in labels]
    known = dict(ExternalId.objects.filter(source=source, value__in=labels).values_list("value", "learner"))
    made = Learner.objects.bulk_create(Learner(name=label) for label in dict.fromkeys(labels) if label not in known)
    ExternalId.objects.bulk_create(ExternalId(learner=each, source=source, value=each.name) for each in made)
    return known | {each.name: each.pk for each in made}


@transaction.atomic
def _publish(upload: Upload, rows: Sequence[UploadRow], *, after: Upload | None) -> None:
    quiz = Quiz.objects.select_for_update(no_key=True).get(pk=upload.quiz_id)
    # A double click makes two plans from the same state, and only one may land.
    if latest_upload(quiz) != after:
        raise ValidationError(_("Another upload has just been saved. Check it before you upload again."))
    for batch in _batches([row.replaces.attempt.pk for row in rows if row.replaces]):
        Attempt.objects.filter(pk__in=batch).update(replaced_by=upload)
    upload.published_at = timezone.now()
    upload.save(update_fields=["published_at"])
    record_results(quiz, [row.student.pk for row in rows if row.student])
    relearn_sharing(sheet_of(quiz.version_id))


@transaction.atomic
def remove_upload(quiz: Quiz, upload_id: UUID) -> None:
    """Take back the latest upload. Rows that it corrected stand again."""
    Quiz.objects.select_for_update(no_key=True).get(pk=quiz.pk)
    upload = latest_upload(quiz)
    if upload is None or upload.pk != upload_id:
        raise ValidationError(_("Only the latest upload can be removed."))
    placed = upload.attempts.filter(band__isnull=False, learner__enrolments__course=quiz.activity.course_id)
    students = set(placed.values_list("learner", flat=True))
    _erase(upload)
    record_results(quiz, students)
    relearn_sharing(sheet_of(quiz.version_id))


@transaction.atomic
def _erase(upload: Upload) -> None:
    """Delete an upload, and the past students whom nothing else mentions."""
    sources = [f"results:{upload.pk}", f"results:{upload.quiz.activity.course_id}"]
    upload.delete()
    Learner.objects.filter(external_ids__source__in=sources, attempts=None, results=None, enrolments=None).delete()
