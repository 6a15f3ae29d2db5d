"""The demo's terms and students, which every app simulates from. It is all invented, and says nothing of real ones."""

import math
import random
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from uuid import UUID
from zoneinfo import ZoneInfo

from eduadapt.courses.models import Course, Enrolment

WEEKS, THIS_WEEK, LESSONS_A_WEEK = 12, 9, 4
MONDAY, TUESDAY, WEDNESDAY, THURSDAY, FRIDAY = range(5)
FINAL_TEST = "End-of-term test"
# The usual ability and diligence of three kinds of student, and how many in ten are of each.
KINDS = {(1.2, 0.2): 5, (-0.4, 2.0): 3, (0.0, -2.0): 2}
# This share of students lose their way at some point of the term, and then work less and come less.
SLIPPING, SLIP = 0.08, 2.5
# And this share are away for most of a fortnight.
AWAY, WEEKS_AWAY = 0.16, (THIS_WEEK - 2, THIS_WEEK - 1)


def logistic(logit: float) -> float:
    return 1 / (1 + math.exp(-logit))


class SimulatedStudent:
    """The lists are by week of term, from week 0. Effort and level are in standard deviations."""

    def __init__(self, enrolment: Enrolment, *, is_steady: bool = False) -> None:
        self.enrolment, self.learner_id = enrolment, enrolment.learner_id
        chance = self.chance_in("life")
        kind = chance.choices(list(KINDS), list(KINDS.values()))[0]
        ability, diligence, health = chance.gauss(kind[0], 0.25), chance.gauss(kind[1], 0.35), chance.gauss(0, 0.6)
        diligence = 3 if is_steady else diligence
        slips_in = (
            chance.randint(THIS_WEEK - 4, THIS_WEEK - 2) if chance.random() < SLIPPING and not is_steady else math.inf
        )
        self.efforts = [diligence - SLIP * (week >= slips_in) for week in range(WEEKS + 1)]
        is_away = chance.random() < AWAY and not is_steady
        self.lessons_missed, self.levels = [0], [ability]
        for week, effort in enumerate(self.efforts[1:], start=1):
            absence = 0.9 if is_away and week in WEEKS_AWAY else logistic(-3.2 - 0.8 * effort - health)
            self.lessons_missed.append(sum(chance.random() < absence for _lesson in range(LESSONS_A_WEEK)))
            # A missed lesson tells a fortnight later, when the class builds on it.
            gaps = self.lessons_missed[max(week - 2, 0)]
            self.levels.append(self.levels[-1] + 0.07 + 0.02 * effort - 0.15 * gaps)

    def chance_in(self, matter: str) -> random.Random:
        """The same at every start of the demo, whatever else has been drawn."""
        return random.Random(f"{self.enrolment.learner.name}: {matter}")


@dataclass
class Term:
    course: Course
    starts_on: date
    students: list[SimulatedStudent]
    # The term that it is a copy of.
    earlier: "Term | None" = None
    # The student whom visitors sign in as, and who has some work still to do.
    visitor: SimulatedStudent | None = None

    def at(self, week: int, day: int, hour: float = 16) -> datetime:
        midnight = datetime.combine(self.starts_on, time(), ZoneInfo(self.course.time_zone))
        return midnight + timedelta(weeks=week - 1, days=day, hours=hour)

    def group(self, name: str) -> list[SimulatedStudent]:
        return [each for each in self.students if str(each.enrolment.group) == name]

    @property
    def by_learner(self) -> dict[UUID, SimulatedStudent]:
        return {each.learner_id: each for each in self.students}
