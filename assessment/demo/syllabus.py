"""The demo's quizzes, and when in the term each is set."""

from dataclasses import dataclass, field
from itertools import cycle
from typing import Any

from assessment.demo.drills import DRILLS, drills
from assessment.demo.papers import EXAM
from assessment.demo.questions import ANGLES_CHECK, NUMBER_AND_ALGEBRA, Written
from assessment.models import Quiz
from eduadapt.courses.simulation import FINAL_TEST, FRIDAY, THIS_WEEK, THURSDAY, TUESDAY, WEDNESDAY, WEEKS

TOPICS = list(DRILLS)
MIDDLE = WEEKS // 2


@dataclass(frozen=True)
class Planned:
    title: str
    prefix: str  # of its questions' names
    written: list[Written]
    opens_in: int  # a week of term, from its Monday
    due: tuple[int, int]  # a week and a weekday
    options: dict[str, Any] = field(default_factory=dict)


def _test(title: str, stage: str, week: int, day: int, *, length: int, difficulty: float) -> Planned:
    options = {"purpose": Quiz.Purpose.EXAM, "stage": stage, "time_limit": 30}
    written = drills(title, TOPICS * (length // len(TOPICS)), difficulty=difficulty)
    return Planned(title, f"{title} ", written, week, (week, day), options)


def _homework(week: int, topic: str) -> Planned:
    title, options = f"Week {week} homework: {topic.lower()}", {"is_homework": True, "mode": Quiz.Mode.FULL}
    return Planned(title, f"Week {week}.", drills(title, [topic] * 5, difficulty=-0.7), week, (week, FRIDAY), options)


TESTS = [
    _test("Start-of-term test", Quiz.Stage.PRETEST, 1, TUESDAY, length=10, difficulty=0.6),
    _test("Half-term test", Quiz.Stage.MIDTEST, MIDDLE, THURSDAY, length=10, difficulty=-0.1),
    _test(FINAL_TEST, Quiz.Stage.POSTTEST, WEEKS, THURSDAY, length=15, difficulty=-0.1),
]
HOMEWORK = list(map(_homework, (week for week in range(2, WEEKS) if week != MIDDLE), cycle(TOPICS)))
PRACTICE = Planned(
    "Practice: mixed questions",
    "Practice ",
    drills("Practice", TOPICS, difficulty=-0.5),
    1,
    (WEEKS, WEDNESDAY),
    {"purpose": Quiz.Purpose.PRACTICE, "mode": Quiz.Mode.FULL},
)
CHECK_UP = Planned("Number and algebra check-up", "Q", NUMBER_AND_ALGEBRA, THIS_WEEK - 1, (THIS_WEEK + 1, TUESDAY))
EVERY_YEAR = [*TESTS, *HOMEWORK, PRACTICE, CHECK_UP]

# New this year.
ANGLES = Planned("Angles: first check", "Angles ", ANGLES_CHECK, THIS_WEEK - 1, (THIS_WEEK + 1, WEDNESDAY))
PROBLEMS = Planned(
    "Problem-solving test",
    "Problem ",
    EXAM,
    THIS_WEEK - 1,
    (THIS_WEEK + 1, THURSDAY),
    {"purpose": Quiz.Purpose.EXAM, "time_limit": 30, "shuffles_options": True},
)
