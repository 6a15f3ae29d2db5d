"""Tell the rest of the product how each student stands in a quiz."""

from collections.abc import Collection, Sequence
from uuid import UUID

from django.db.models import Q, QuerySet

from assessment.models import Attempt, Quiz
from assessment.queries.attempts import attempts_for_purpose, counting
from assessment.queries.sheets import sheet_of
from eduadapt import registry
from eduadapt.courses.models import Result
from eduadapt.prepared import insert, prepared

Status = Result.Status
TOLD = ("status", "score", "out_of", "band", "band_number", "is_exact", "confidence")
# Beyond this many students, reading the whole class is simpler than naming them.
MOST_NAMED = 500


def _enrolled(course_id: UUID, learner_ids: Sequence[UUID]) -> Q:
    return Q(learner__enrolments__course=course_id) & (Q(learner__id__in=learner_ids) if learner_ids else Q())


@prepared
def _history(quiz_id: UUID, course_id: UUID, *learner_ids: UUID) -> QuerySet[Result]:
    return Result.objects.filter(_enrolled(course_id, learner_ids), activity=quiz_id).order_by("known_at", "pk")


@prepared
def _attempts(quiz_id: UUID, course_id: UUID, *learner_ids: UUID, purpose: str) -> QuerySet[Attempt]:
    return attempts_for_purpose(quiz_id, purpose).filter(_enrolled(course_id, learner_ids)).without_answers()


def record_results(quiz: Quiz, learner_ids: Collection[UUID] | None = None) -> None:
    """Add a result for each of these enrolled students, or all, whose latest no longer tells of their attempts."""
    if learner_ids is not None and not learner_ids:
        return
    course_id, named = quiz.activity.course_id, learner_ids if learner_ids and len(learner_ids) <= MOST_NAMED else ()
    # Results are read first: a student who hands in between the two reads must not seem to have been reopened.
    latest = {result.learner_id: result for result in _history(quiz.pk, course_id, *named)}
    counted = counting(_attempts(quiz.pk, course_id, *named, purpose=quiz.purpose), quiz.counted)
    results = (result_of(quiz, learner, counted.get(learner), latest.get(learner)) for learner in counted | latest)
    if new := list(filter(None, results)):
        insert(new)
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
