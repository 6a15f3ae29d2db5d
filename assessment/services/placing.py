"""Give an attempt its score and band, in memory."""

from assessment.models import Attempt
from assessment.queries.grouping import grouping_of
from assessment.queries.sheets import Sheet, Trained
from assessment.routing.estimates import estimate_student
from assessment.routing.interface import Step
from assessment.routing.steering import Steering, next_step


def routed_step(attempt: Attempt, sheet: Sheet, trained: Trained) -> Step:
    grouping = grouping_of(attempt.quiz, sheet)
    skipped = tuple(index for index in attempt.skips if index < len(sheet.items))
    has_just_skipped = skipped[-1:] == (attempt.current,) and attempt.current not in attempt.asked
    steering = Steering(attempt.seed, grouping.topics, grouping.passages, skipped, has_just_skipped)
    return next_step(trained.routers[attempt.method], attempt.answers, steering)


def place(attempt: Attempt, sheet: Sheet, trained: Trained | None) -> None:
    """Place a student who is not answering any more: exactly if possible, else by estimate, else not at all."""
    unplace(attempt)
    if attempt.unmarked or not sheet.items:
        return
    if all(attempt.points[index] is not None for index in paper_of(attempt, sheet)):
        place_exactly(attempt, sheet)
    elif trained:
        step = routed_step(attempt, sheet, trained)
        confidence = place_by_estimate(attempt, trained)
        if step.question is None and attempt.taken_as == Attempt.TakenAs.ADAPTIVE:
            attempt.band, attempt.confidence = step.band, step.confidence
        was_cut_short = bool(attempt.lapsed) and attempt.stopped_after is None
        attempt.is_unsure = was_cut_short or (step.question is not None and confidence < attempt.quiz.agreement)


def unplace(attempt: Attempt) -> None:
    attempt.band = attempt.confidence = attempt.score = attempt.low = attempt.high = None
    attempt.is_exact = attempt.is_unsure = False


def place_exactly(attempt: Attempt, sheet: Sheet) -> None:
    paper = paper_of(attempt, sheet)
    # The two differ only when a drawn question was dropped, which leaves some students with a shorter paper.
    stretch = sheet.total / (sum(sheet.items[index].points for index in paper) or 1)
    total = round(sum(attempt.points[index] for index in paper) * stretch, 6)
    attempt.score = attempt.low = attempt.high = total
    attempt.band, attempt.confidence, attempt.is_exact = sheet.scale.band_of(total), 1.0, True


def place_by_estimate(attempt: Attempt, trained: Trained) -> float:
    """Return the chance that the band is right."""
    estimate = estimate_student(trained.items, attempt.answers)
    attempt.score, attempt.low, attempt.high = estimate.score, estimate.low, estimate.high
    attempt.band, attempt.confidence = int(estimate.band_chances.argmax()), float(estimate.band_chances.max())
    return attempt.confidence


def paper_of(attempt: Attempt, sheet: Sheet) -> list[int]:
    """The questions that make up this student's full test."""
    if sheet.draws and attempt.order:
        return [index for index in attempt.order if index < len(sheet.items)]
    return list(range(len(sheet.items)))
