"""Apply a quiz's current bands to attempts that were placed under earlier ones."""

from django.db import transaction

from assessment.models import Attempt, Quiz
from assessment.queries.attempts import versions_with_other_bands
from assessment.queries.sheets import current_model, sheet_of
from assessment.routing.estimates import estimate_student
from assessment.services.results import record_results


@transaction.atomic
def apply_current_bands(quiz: Quiz) -> int:
    """Return how many attempts were placed again. Estimates wait until the model has learned the new cuts."""
    quiz = Quiz.objects.select_for_update(no_key=True).get(pk=quiz.pk)
    sheet, trained = sheet_of(quiz.version_id), current_model(quiz)
    earlier = quiz.attempts.filter(version__in=versions_with_other_bands(quiz), current=None, band__isnull=False)
    changed = list((earlier if trained else earlier.filter(is_exact=True)).select_for_update())
    for attempt in changed:
        attempt.version_id = quiz.version_id
        if attempt.is_exact:
            attempt.band = sheet.scale.band_of(attempt.score or 0)
        elif trained:
            estimate = estimate_student(trained.items, attempt.answers)
            attempt.model_id, attempt.band = trained.id, int(estimate.band_chances.argmax())
            attempt.confidence = float(estimate.band_chances.max())
            attempt.score, attempt.low, attempt.high = estimate.score, estimate.low, estimate.high
    fields = ["version", "model", "band", "confidence", "score", "low", "high"]
    Attempt.objects.bulk_create(changed, update_conflicts=True, unique_fields=["id"], update_fields=fields)
    record_results(quiz)
    return len(changed)


def apply_bands_if_only_past_students(quiz: Quiz) -> None:
    """No one has been told a band yet, so there is nothing for the teacher to weigh."""
    if not quiz.attempts.filter(learner__enrolments__course=quiz.activity.course_id).exists():
        apply_current_bands(quiz)
