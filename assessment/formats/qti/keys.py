"""Find the key of one slot, by running the item's program on trial answers."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import groupby, pairwise
from typing import NamedTuple

from django.utils.translation import gettext as _

from assessment.formats.answer_lists import QuestionError
from assessment.formats.checking import check_part_count
from assessment.formats.qti.scoring import Outcome, Pick, Program, Slot, unfollowable

Trial = Callable[[str | Decimal], Outcome]
# No key holds this, so it stands for any wrong answer.
NONSENSE = "\uf8ff"


@dataclass(frozen=True)
class Answer:
    """`score` is what it adds to leaving the slot empty."""

    value: str | Decimal
    score: float
    feedback: frozenset[str]
    tolerance: Decimal = Decimal(0)
    case_matters: bool = False
    is_contained: bool = False


class Ticks(NamedTuple):
    answers: list[Answer]
    full_score: float
    all_or_nothing: bool
    is_faithful: bool


def answers_of(slot: Slot, program: Program, others: Sequence[Pick] = ()) -> list[Answer]:
    """Try the slot's answers, beside these answers to the other slots."""
    empty = program.run(others)

    def trial(value: str | Decimal) -> Outcome:
        outcome = program.run([*others, (slot.response, value)])
        return Outcome(outcome.score - empty.score, outcome.feedback)

    if slot.kind == "numerical":
        return _ranges(sorted(program.boundaries(slot.response)), trial)
    if slot.kind == "typed":
        return _texts(program.mentioned(slot.response), trial)
    return [Answer(value, (outcome := trial(value)).score, outcome.feedback) for value in slot.options]


def _texts(candidates: list[str], trial: Trial) -> list[Answer]:
    check_part_count(len(candidates))
    wrong, answers = trial(NONSENSE), []
    if wrong.score > 0:
        raise unfollowable()
    for text in candidates:
        outcome = trial(text)
        if outcome != wrong:
            case_matters = any(trial(other).score != outcome.score for other in (text.swapcase(), text.title()))
            is_contained = trial(NONSENSE + text + NONSENSE) == outcome
            answers.append(Answer(text, outcome.score, outcome.feedback, Decimal(0), case_matters, is_contained))
    # The first match decides here, so a whole answer must come before a part that it contains.
    return sorted(answers, key=lambda answer: (answer.is_contained, answer.is_contained and -answer.score))


def _ranges(boundaries: list[Decimal], trial: Trial) -> list[Answer]:
    """Between two boundaries the outcome cannot change, so one trial tells it."""
    check_part_count(len(boundaries) // 3)
    if not boundaries:
        return []
    far = 2 * max(map(abs, boundaries)) + 1
    wrong = trial(far)
    if wrong.score > 0 or trial(-far).score > 0:
        raise QuestionError(_("It accepts every number above or below some value, which a tolerance cannot say."))
    spans = sorted([*((each, each) for each in boundaries), *pairwise(boundaries)])
    answers = []
    for outcome, alike in groupby(spans, key=lambda span: trial((span[0] + span[1]) / 2)):
        ends = [end for span in alike for end in span]
        if outcome != wrong:
            answers.append(Answer((ends[0] + ends[-1]) / 2, outcome.score, outcome.feedback, (ends[-1] - ends[0]) / 2))
    return sorted(answers, key=lambda answer: (-answer.score, answer.tolerance))


def ticks_of(slot: Slot, program: Program) -> Ticks:
    """The worth of each tick, where several options may be ticked."""

    def score(values: Sequence[str | Decimal]) -> float:
        return program.run((slot.response, value) for value in values).score

    alone, empty = answers_of(slot, program), score([])
    earning = [answer.value for answer in alone if answer.score > 0]
    intended: list[str | Decimal] = [value for value in program.intended(slot.response) if value in slot.options]
    right = max(earning, intended, key=score)
    full = score(right) - empty
    worth = {answer.value: answer.score for answer in alone if answer.value in right}
    worth |= {value: score([*right, value]) - empty - full for value in slot.options if value not in right}
    all_or_nothing = all(worth[value] <= 0 for value in right) or (len(right) == 1 and _spoils(worth, right, full))
    if all_or_nothing:
        is_faithful = _spoils(worth, right, full) and all(score([v for v in right if v != r]) <= empty for r in right)
        worth = {value: full / len(right) if value in right else 0 for value in slot.options}
    else:
        is_faithful = math.isclose(sum(worth[value] for value in right), full, rel_tol=0.01)
    answers = [Answer(each.value, worth[each.value], each.feedback) for each in alone]
    return Ticks(answers, full, all_or_nothing, is_faithful)


def _spoils(worth: dict[str | Decimal, float], right: Sequence[str | Decimal], full: float) -> bool:
    """Whether any wrong tick loses everything."""
    return all(each <= -full for value, each in worth.items() if value not in right)
