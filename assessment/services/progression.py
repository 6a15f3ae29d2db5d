"""Move an attempt along in memory. Real sittings and the teacher's walk-through share this."""

from typing import Any

from assessment.models import Attempt, Quiz
from assessment.queries.sheets import Sheet, current_model, sheet_of, trained_of
from assessment.routing.estimates import estimate_student


def begin(quiz: Quiz, *, in_full: bool) -> Attempt:
    """Return an unsaved attempt at its first question: adaptive if allowed and possible, else a full test."""
    attempt = Attempt(quiz=quiz, version_id=quiz.version_id, taken_as=Attempt.TakenAs.PILOT, current=0)
    attempt.points = [None] * len(sheet_of(quiz.version_id).items)
    trained = None if in_full or quiz.mode == Quiz.Mode.FULL else current_model(quiz)
    # A tree of one leaf asks nothing, and no one may be placed unasked.
    if trained and (first := trained.routers[quiz.method].step({}).question) is not None:
        attempt.taken_as, attempt.current = Attempt.TakenAs.ADAPTIVE, first
        attempt.model_id, attempt.method = trained.id, quiz.method
    return attempt


def advance(attempt: Attempt, response: Any) -> float:
    """Mark the current question, then choose the next or place the student. Return the points earned."""
    index, sheet = attempt.current, sheet_of(attempt.version_id)
    assert index is not None
    earned = sheet.items[index].points_for(response)
    attempt.points[index] = earned
    attempt.asked.append(index)
    if response is None:
        attempt.blanks.append(index)

    if None not in attempt.points:
        place_exactly(attempt, sheet)
    elif attempt.taken_as == Attempt.TakenAs.ADAPTIVE and attempt.model_id:
        trained, answers = trained_of(attempt.model_id), attempt.answers
        step = trained.routers[attempt.method].step(answers)
        attempt.current = step.question
        if step.question is None:
            estimate = estimate_student(trained.items, answers)
            attempt.band, attempt.confidence = step.band, step.confidence
            attempt.score, attempt.low, attempt.high = estimate.score, estimate.low, estimate.high
    else:
        attempt.current = attempt.points.index(None)
    return earned


def place_exactly(attempt: Attempt, sheet: Sheet) -> None:
    total = round(sum(attempt.points), 6)
    attempt.score = attempt.low = attempt.high = total
    attempt.band, attempt.confidence, attempt.is_exact, attempt.current = sheet.scale.band_of(total), 1.0, True, None
