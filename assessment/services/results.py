"""Tell the rest of the product how each student stands in a quiz."""

from collections.abc import Collection
from uuid import UUID

from assessment.models import Attempt, Quiz
from assessment.queries.attempts import attempts_in, counting
from assessment.queries.sheets import sheet_of
from eduadapt import registry
from eduadapt.courses.models import Result

Status = Result.Status
TOLD = ("status", "score", "out_of", "band", "band_number", "is_exact", "confidence")
# Beyond this many students, reading the whole class is simpler than naming them.
MOST_NAMED = 500


def record_results(quiz: Quiz, learner_ids: Collection[UUID] | None = None) -> None:
    """Add a result for each of these enrolled students, or all, whose latest no longer tells of their attempts."""
    theirs = {"learner__in": learner_ids} if learner_ids is not None and len(learner_ids) <= MOST_NAMED else {}
    enrolled = {"learner__enrolments__course": quiz.activity.course_id, **theirs}
    # Results are read first: a student who hands in between the two reads must not seem to have been reopened.
    history = Result.objects.filter(activity=quiz.pk, **enrolled).order_by("known_at", "pk")
    latest = {result.learner_id: result for result in history}
    counted = counting(attempts_in(quiz).filter(**enrolled).without_answers(), quiz.counted)
    results = (result_of(quiz, learner, counted.get(learner), latest.get(learner)) for learner in counted | latest)
    if new := Result.objects.bulk_create(filter(None, results)):
        for listener in registry.result_listeners:
            listener(quiz.activity, {result.learner_id for result in new})


def result_of(quiz: Quiz, learner_id: UUID, attempt: Attempt | None, latest: Result | None) -> Result | None:
    """The unsaved result that tells of this attempt, unless the latest does already."""
    result = Result(learner_id=learner_id, activity_id=quiz.pk, status=Status.REOPENED)
    if attempt is None or attempt.finished_at is None or (attempt.band is None and not attempt.awaits_marks):
        return result if latest and latest.status in (Status.DONE, Status.LATE) else None
    # Being excused outlasts a regrade, but not work that is handed in afterwards.
    if latest and latest.status == Status.EXCUSED and attempt.finished_at < latest.known_at:
        return None
    result.status = Status.LATE if attempt.is_late else Status.DONE
    if attempt.band is not None:
        sheet = sheet_of(attempt.version_id)
        result.score, result.out_of = attempt.score, sheet.total
        result.band, result.band_number = sheet.bands[attempt.band].name, attempt.band
        result.is_exact, result.confidence = attempt.is_exact, attempt.confidence
    return None if latest and all(getattr(latest, name) == getattr(result, name) for name in TOLD) else result
