"""Tell a faulty question from one that the class has not learned, where the evidence allows it.

Every test is one-sided, and Bonferroni's rule shares the error rate among all the tests of a quiz.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from math import atanh, ceil, sqrt
from statistics import NormalDist

from assessment.analysis.answers import FEWEST_STUDENTS
from assessment.analysis.questions import Figures, Option
from assessment.analysis.reliability import Reliability

NORMAL = NormalDist()
# At most this share of quizzes whose questions are all sound get any fault flag. Likewise for flags of hard questions.
FALSE_ALARMS = 0.05
# A sound question correlates at least so much with what the quiz measures: 4% of the variance is shared.
LEAST_LOADING = 0.2
# A question is hard when students earn less than this share of its points.
HARD = 0.5
# With fewer questions, one faulty question spoils the measure by which the others are judged.
FEWEST_QUESTIONS = 5
# `students_needed` aims to catch this share of wrong keys, in questions that discriminate as most do.
POWER, USUAL_DISCRIMINATION, USUAL_WRONG_OPTIONS = 0.8, 0.3, 3


class Kind(StrEnum):
    """Most urgent first."""

    WRONG_KEY = "wrong_key"
    SHUNNED_OPTION = "shunned_option"
    SECOND_OPTION = "second_option"
    NO_SEPARATION = "no_separation"
    UNEXPLAINED = "unexplained"
    NOT_LEARNED = "not_learned"


@dataclass(frozen=True)
class Flag:
    kind: Kind
    # The place of the option that it is about: the one suggested, shunned, or far more popular than the key.
    option: int | None = None

    @property
    def is_fault(self) -> bool:
        return self.kind not in (Kind.UNEXPLAINED, Kind.NOT_LEARNED)


def flag_questions(figures: Sequence[Figures], reliability: Reliability | None, length: int) -> list[Flag | None]:
    """Give each question one flag at most. A fault comes first, since a faulty question says nothing of learning."""
    rate = FALSE_ALARMS / max(sum(each.students >= FEWEST_STUDENTS for each in figures), 1)
    can_rank = (reliability.questions if reliability else length) >= FEWEST_QUESTIONS
    alpha = max(reliability.alpha.value, 0) if reliability else 0
    return [(_fault(each, rate, alpha) if can_rank else None) or _hardness(each, rate) for each in figures]


def students_needed(questions: int) -> int:
    """About how many must answer each question before a wrong key is likely to be caught, in tens."""
    errors = _critical(FALSE_ALARMS / max(questions, 1) / 2 / USUAL_WRONG_OPTIONS) + NORMAL.inv_cdf(POWER)
    return 10 * ceil(((errors / atanh(USUAL_DISCRIMINATION)) ** 2 + 3) / 10)


def _critical(rate: float) -> float:
    return -NORMAL.inv_cdf(rate)


def _least_sound(share: float, alpha: float) -> float:
    """The correlation that the weakest sound question would show.

    It is less where nearly all or none succeed (as the point-biserial is to the biserial), and where the total is
    itself unreliable (Spearman's attenuation).
    """
    share = min(max(share, 1e-6), 1 - 1e-6)
    return LEAST_LOADING * NORMAL.pdf(NORMAL.inv_cdf(share)) / sqrt(share * (1 - share)) * sqrt(alpha)


def _fault(figures: Figures, rate: float, alpha: float) -> Flag | None:
    if figures.difficulty is None:
        return None
    trend, least = figures.trend, _least_sound(figures.difficulty.value, alpha)
    # Half of the question's error rate goes to its options, if it has any, and the rest to its points.
    critical = _critical(rate / 2 if figures.options else rate)
    suspects = [place for place, each in enumerate(figures.options) if each.credit <= 0]
    keyed = [] if figures.is_single else [place for place, each in enumerate(figures.options) if each.credit > 0]
    for_options = _critical(rate / 2 / max(len(suspects + keyed), 1))
    draw = [_draw(each) for each in figures.options]
    rival = max(suspects, key=draw.__getitem__, default=None)
    shunned = min(keyed, key=draw.__getitem__, default=None)

    if rival is not None and draw[rival] > for_options:
        key_works = trend is not None and (trend.correlation >= least or trend.errors_above(0) >= draw[rival])
        return Flag(Kind.SECOND_OPTION if key_works else Kind.WRONG_KEY, rival)
    if shunned is not None and draw[shunned] < -for_options:
        return Flag(Kind.SHUNNED_OPTION, shunned)
    if trend and trend.errors_above(0) < -critical:
        # The fault is shown already, so naming the option needs only the evidence of a single test.
        return Flag(Kind.WRONG_KEY, rival if rival is not None and draw[rival] > _critical(FALSE_ALARMS) else None)
    if trend and trend.errors_above(least) < -critical:
        return Flag(Kind.NO_SEPARATION, _favourite(figures))
    return None


def _draw(option: Option) -> float:
    """How clearly it draws strong students rather than weak ones, in standard errors."""
    return option.trend.errors_above(0) if option.trend else 0.0


def _hardness(figures: Figures, rate: float) -> Flag | None:
    if figures.difficulty is None or figures.students < FEWEST_STUDENTS:
        return None
    # No marks vary more than right or wrong does, so the binomial test is safe for partial credit too.
    shortfall = (HARD - figures.difficulty.value) * figures.students - 0.5
    if shortfall <= _critical(rate) * sqrt(figures.students * HARD * (1 - HARD)):
        return None
    works = figures.trend is not None and figures.trend.errors_above(0) > _critical(FALSE_ALARMS)
    return Flag(Kind.NOT_LEARNED if works else Kind.UNEXPLAINED, _favourite(figures))


def _favourite(figures: Figures) -> int | None:
    """The wrong option that clearly more students chose than any other option, by the sign test."""
    if not figures.is_single or len(figures.options) < 2:
        return None
    first, second, *_ = sorted(figures.options, key=lambda each: -each.students)
    is_clear = first.students - second.students - 1 > _critical(FALSE_ALARMS) * sqrt(first.students + second.students)
    return figures.options.index(first) if is_clear and first.credit <= 0 else None
