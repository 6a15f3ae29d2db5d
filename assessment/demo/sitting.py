"""Simulated students take a quiz. They are asked and marked as real ones are, but in memory, and saved in bulk.

Only attempts and results are saved. An attempt repeats its responses and marks, and is all that the pages read.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from random import Random

from django.utils import timezone

from assessment.demo.questions import PERCENTAGES, Written
from assessment.models import Attempt, Quiz
from assessment.services import progression
from assessment.services.results import result_of
from eduadapt.courses.models import Result
from eduadapt.courses.simulation import WEEKS, SimulatedStudent, Term, logistic

SLOPE = 1.6
# This year's classes are shakier on one topic than last year's, which gives the reports something to find.
SHAKY_TOPIC, SHAKINESS = PERCENTAGES, 1.0
DEVICES = {Attempt.Device.PHONE: 6, Attempt.Device.COMPUTER: 3, Attempt.Device.TABLET: 1}


@dataclass(frozen=True)
class Sitting:
    student: SimulatedStudent
    at: datetime
    is_late: bool = False
    stops_after: int | None = None


def sit(term: Term, quiz: Quiz, written: Sequence[Written], sittings: Iterable[Sitting]) -> None:
    """Sittings that lie in the future are left out. A student's sittings come in order of time."""
    an_hour_ago = timezone.now() - timedelta(hours=1)
    attempts = [_attempt(term, quiz, written, each) for each in sittings if each.at <= an_hour_ago]
    Attempt.objects.bulk_create(attempts)
    results = []
    for attempt in attempts:
        if attempt.finished_at and (result := result_of(quiz, attempt.learner_id, attempt, None)):
            result.known_at = attempt.finished_at
            results.append(result)
    Result.objects.bulk_create(results)


def _attempt(term: Term, quiz: Quiz, written: Sequence[Written], sitting: Sitting) -> Attempt:
    student, since_the_start = sitting.student, sitting.at - term.at(1, 0, 0)
    chance = student.chance_in(f"{quiz}, day {since_the_start.days if quiz.attempts_allowed is None else 0}")
    week = min(since_the_start.days // 7 + 1, WEEKS)
    in_full = quiz.pilot_group_id == student.enrolment.group_id
    attempt = progression.begin(quiz, in_full=in_full, seed=chance.getrandbits(31))
    pace = 3.8 + 0.12 * student.efforts[week] - 0.1 * student.levels[week]
    while (index := attempt.current) is not None and len(attempt.asked) != sitting.stops_after:
        attempt.timings[index] = round(chance.lognormvariate(pace, 0.4))
        shakiness = SHAKINESS if term.earlier and written[index].topic == SHAKY_TOPIC else 0
        progression.advance(attempt, _answer(written[index], student.levels[week] - shakiness, chance))
    attempt.learner_id, attempt.steps, attempt.is_late = student.learner_id, len(attempt.asked), sitting.is_late
    attempt.started_at, attempt.shown_at = sitting.at, sitting.at + timedelta(seconds=attempt.seconds)
    attempt.finished_at = None if attempt.is_live else attempt.shown_at
    at_home = quiz.is_homework or attempt.is_practice
    own_device = student.chance_in("device").choices(list(DEVICES), list(DEVICES.values()))[0]
    attempt.device = own_device if at_home else Attempt.Device.COMPUTER
    return attempt


def _answer(question: Written, level: float, chance: Random) -> object:
    knows = logistic(SLOPE * (level - question.difficulty))
    guesses = 0.5 / (1 + len(question.mistakes)) if question.kind in ("choice", "truefalse") else 0
    return question.right if chance.random() < knows + (1 - knows) * guesses else chance.choice(question.mistakes)
