"""Move an attempt along in memory. Real sittings and the teacher's walk-through share this."""

from random import Random
from typing import Any

from assessment.models import Attempt, Quiz
from assessment.queries.sheets import Sheet, Trained, current_model, sheet_of, trained_of
from assessment.services.papers import full_paper, the_rest, trials_for
from assessment.services.placing import place, routed_step

TakenAs = Attempt.TakenAs
# A question on trial comes after this many others, while the student is warm and not yet tired.
TRIAL_SPACING = 3


def routing_of(quiz: Quiz) -> Trained | None:
    """Return the model that a student who starts now is routed by, unless the quiz runs in full."""
    if quiz.mode == Quiz.Mode.FULL or sheet_of(quiz.version_id).needs_full_test:
        return None
    trained = current_model(quiz)
    # A tree of one leaf asks nothing, and no one may be placed unasked.
    return trained if trained and trained.routers[quiz.method].step({}).question is not None else None


def begin(quiz: Quiz, *, in_full: bool, seed: int) -> Attempt:
    """Return an unsaved attempt at its first question: adaptive if allowed and possible, else a full test."""
    sheet, chance = sheet_of(quiz.version_id), Random(seed)
    attempt = Attempt(quiz=quiz, version_id=quiz.version_id, seed=seed, shuffles_options=quiz.shuffles_options)
    attempt.is_practice = quiz.purpose == Quiz.Purpose.PRACTICE
    attempt.points, attempt.trial_points = [None] * len(sheet.items), [None] * len(sheet.trials)
    attempt.given, attempt.timings = [None] * len(sheet.askable), [0] * len(sheet.askable)
    trials = [] if attempt.is_practice else trials_for(sheet, chance, quiz.trial_percent)
    if trained := None if in_full else routing_of(quiz):
        is_check = not attempt.is_practice and chance.random() * 100 < quiz.check_percent
        attempt.taken_as, attempt.order = TakenAs.CHECK if is_check else TakenAs.ADAPTIVE, trials
        attempt.model_id, attempt.method = trained.id, quiz.method
    else:
        attempt.taken_as = TakenAs.PILOT
        attempt.order = full_paper(sheet, chance, trials=trials, shuffled=quiz.shuffles_questions)
    move_on(attempt, sheet, trained)
    return attempt


def pinned(attempt: Attempt) -> tuple[Sheet, Trained | None]:
    return sheet_of(attempt.version_id), trained_of(attempt.model_id) if attempt.model_id else None


def take(attempt: Attempt, sheet: Sheet, index: int, response: Any) -> float | None:
    """Note a submitted response, and return its points. An essay has none yet."""
    earned = sheet.askable[index].points_for(response)
    attempt.given[index] = response
    attempt.set_points(index, earned)
    attempt.asked.append(index)
    if response is None:
        attempt.blanks.append(index)
    if earned is None:
        attempt.unmarked.append(index)
    return earned


def take_back(attempt: Attempt, index: int) -> None:
    """Open a submitted question again."""
    attempt.set_points(index, None)
    for indexes in (attempt.asked, attempt.blanks, attempt.lapsed, attempt.unmarked, attempt.by_hand):
        if index in indexes:
            indexes.remove(index)


def advance(attempt: Attempt, response: Any) -> float | None:
    """Mark the current question, then choose the next or place the student. Return the points earned."""
    sheet, trained = pinned(attempt)
    assert attempt.current is not None
    earned = take(attempt, sheet, attempt.current, response)
    move_on(attempt, sheet, trained)
    return earned


def is_being_routed(attempt: Attempt) -> bool:
    return attempt.model_id is not None and attempt.stopped_after is None


def may_skip(attempt: Attempt) -> bool:
    """A tree or a set of rules has no other question to offer."""
    is_offered = is_being_routed(attempt) and attempt.method == "adaptive" and not attempt.quiz.is_exam
    return is_offered and len(attempt.skips) < attempt.quiz.skips_allowed and attempt.current not in attempt.skips


def put_off(attempt: Attempt) -> None:
    attempt.skips.append(attempt.current)
    move_on(attempt, *pinned(attempt))


def move_on(attempt: Attempt, sheet: Sheet, trained: Trained | None) -> None:
    if trained and is_being_routed(attempt):
        step = routed_step(attempt, sheet, trained)
        attempt.current = _trial_due(attempt, sheet, before=step.question)
        attempt.current = step.question if attempt.current is None else attempt.current
        if attempt.current is not None:
            return
        attempt.stopped_after, attempt.stopped_band = len(attempt.asked), step.band
        if attempt.taken_as == TakenAs.CHECK:
            attempt.order += the_rest(sheet, attempt.asked)
    asked = set(attempt.asked)
    attempt.current = next((index for index in attempt.order if index not in asked), None)
    if attempt.current is None:
        place(attempt, sheet, trained)


def _trial_due(attempt: Attempt, sheet: Sheet, *, before: int | None) -> int | None:
    waiting = [index for index in attempt.order if index not in attempt.asked]
    if before is not None:
        tried = len(attempt.order) - len(waiting)
        if len(attempt.asked) < TRIAL_SPACING * (tried + 1):
            return None
        passage = sheet.askable[attempt.asked[-1]].passage_id
        is_mid_passage = passage is not None and passage == sheet.askable[before].passage_id
        waiting = [] if is_mid_passage else [index for index in waiting if index not in attempt.skips]
    return next(iter(waiting), None)


def go_on(attempt: Attempt, *, in_full: bool) -> None:
    """Take up an estimated attempt again: until it is sure enough, or through all that is left."""
    sheet, trained = pinned(attempt)
    if in_full:
        attempt.taken_as = TakenAs.CHOICE if attempt.taken_as == TakenAs.ADAPTIVE else attempt.taken_as
        attempt.order += the_rest(sheet, attempt.asked + attempt.order)
        attempt.stopped_after = attempt.stopped_after or len(attempt.asked)
    elif attempt.taken_as == TakenAs.ADAPTIVE:
        attempt.stopped_after = attempt.stopped_band = None
    move_on(attempt, sheet, trained)
