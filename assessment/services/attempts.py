"""A student's sitting."""

from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from assessment.models import Attempt, Mark, Quiz, Response
from assessment.queries.attempts import own_attempt
from assessment.queries.sheets import sheet_of
from assessment.services.learning import relearn_sharing
from assessment.services.progression import advance, begin
from eduadapt.courses.models import Enrolment, Result
from eduadapt.courses.queries.assignments import assignment_for

# A longer pause is a break, not time spent on the question.
LONGEST_COUNTED_SECONDS = 600
# A class finishes within minutes, and one training can serve many of them.
RELEARN_DELAY_SECONDS = 10

PROGRESS_FIELDS = ("points", "asked", "blanks", "current", "seconds", "shown_at")
OUTCOME_FIELDS = ("band", "confidence", "score", "low", "high", "is_exact", "is_late", "finished_at")


def unsaved_attempt(quiz: Quiz, enrolment: Enrolment) -> Attempt:
    has_pilot = quiz.mode == Quiz.Mode.PILOT_FIRST and quiz.pilot_group_id is not None
    attempt = begin(quiz, in_full=has_pilot and enrolment.group_id == quiz.pilot_group_id)
    attempt.learner_id = enrolment.learner_id
    return attempt


@transaction.atomic
def start_attempt(quiz: Quiz, enrolment: Enrolment) -> Attempt:
    """Return the student's attempt, making it if they have none."""
    # The lock makes a double click wait, and keeps the version and model from being cleared away.
    quiz = Quiz.objects.select_for_update(no_key=True).get(pk=quiz.pk)
    if attempt := own_attempt(quiz, enrolment.learner_id):
        return attempt
    attempt = unsaved_attempt(quiz, enrolment)
    attempt.save()
    return attempt


def record_answer(attempt: Attempt, *, position: int, response: Any) -> Attempt:
    """Store one answer (None is a blank) and move on. Sending the same position again changes nothing."""
    index, now = attempt.current, timezone.now()
    if index is None or position != len(attempt.asked):
        return attempt
    seconds = max(0.0, (now - attempt.shown_at).total_seconds())
    earned = advance(attempt, response)
    attempt.seconds += min(seconds, LONGEST_COUNTED_SECONDS)
    attempt.shown_at = now
    has_ended = attempt.current is None
    if has_ended:
        # Going on for an exact result does not make a punctual student late.
        attempt.is_late = attempt.is_late if attempt.finished_at else _is_overdue(attempt)
        attempt.finished_at = now
    changes = {name: getattr(attempt, name) for name in PROGRESS_FIELDS + (OUTCOME_FIELDS if has_ended else ())}

    with transaction.atomic():
        # No question comes up twice, so of two racing requests only one finds it still current.
        if not Attempt.objects.filter(pk=attempt.pk, current=index).update(**changes):
            return Attempt.objects.select_related("quiz__activity").get(pk=attempt.pk)
        status = Response.Status.BLANK if response is None else Response.Status.ANSWERED
        stored = Response.objects.create(
            attempt=attempt, position=position, index=index, status=status, data=response, seconds=seconds
        )
        Mark.objects.create(response=stored, key_id=sheet_of(attempt.version_id).items[index].key.pk, points=earned)
        if has_ended:
            result_of(attempt).save()
            if attempt.taken_as in Attempt.UNBIASED:
                relearn_sharing(sheet_of(attempt.version_id), delay=RELEARN_DELAY_SECONDS)
    return attempt


def _is_overdue(attempt: Attempt) -> bool:
    activity = attempt.quiz.activity
    assignment = assignment_for(activity, Enrolment.objects.get(course=activity.course_id, learner=attempt.learner_id))
    return bool(assignment and assignment.due_at and assignment.due_at < timezone.now())


def result_of(attempt: Attempt) -> Result:
    """Return the unsaved record by which the rest of the product knows a placed attempt."""
    sheet = sheet_of(attempt.version_id)
    assert attempt.band is not None
    return Result(
        learner_id=attempt.learner_id,
        activity_id=attempt.quiz_id,
        status=Result.Status.LATE if attempt.is_late else Result.Status.DONE,
        score=attempt.score,
        out_of=sheet.total,
        band=sheet.bands[attempt.band].name,
        band_number=attempt.band,
        is_exact=attempt.is_exact,
        confidence=attempt.confidence,
    )


def _with_keys_unseen(attempt: Attempt) -> QuerySet[Attempt]:
    """Both choices after an estimate update through this, so that two tabs cannot have one each."""
    return Attempt.objects.filter(pk=attempt.pk, current=None, is_exact=False, keys_seen_at=None, upload=None)


def continue_in_full(attempt: Attempt) -> None:
    """Ask the remaining questions. The estimate stands until the last is answered."""
    if attempt.quiz.allows_exact and None in attempt.points:
        _with_keys_unseen(attempt).filter(finished_at=attempt.finished_at).update(
            taken_as=Attempt.TakenAs.CHOICE, current=attempt.points.index(None), shown_at=timezone.now()
        )


def reveal_keys(attempt: Attempt) -> None:
    if attempt.quiz.shows_answers:
        _with_keys_unseen(attempt).update(keys_seen_at=timezone.now())


def move_attempts(course_id: UUID, duplicate_id: UUID, kept_id: UUID) -> None:
    Attempt.objects.filter(quiz__activity__course=course_id, learner=duplicate_id).update(learner=kept_id)
