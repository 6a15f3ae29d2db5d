"""Who is where in a quiz, just now."""

from dataclasses import dataclass
from math import ceil
from uuid import UUID

from django.utils import timezone

from assessment.models import Attempt, Quiz
from assessment.queries.attempts import attempts_in, counting
from assessment.queries.terms import Timetable
from eduadapt.courses.models import Enrolment
from eduadapt.courses.queries.assignments import Audience


@dataclass(frozen=True)
class Seat:
    learner_id: UUID
    name: str
    group: str
    attempt: Attempt | None
    extra_minutes: int

    @property
    def stage(self) -> int:
        """Under way, not started, finished: the order in which an invigilator cares."""
        return 1 if self.attempt is None else 0 if self.attempt.is_live else 2

    @property
    def answered(self) -> int:
        return sum(each is not None for each in self.attempt.given) if self.attempt else 0

    @property
    def number(self) -> int:
        attempt = self.attempt
        assert attempt is not None
        return 1 + (attempt.order.index(attempt.current) if attempt.is_navigable else len(attempt.asked))

    @property
    def minutes_left(self) -> int | None:
        deadline = self.attempt and self.attempt.deadline_at
        return max(0, ceil((deadline - timezone.now()).total_seconds() / 60)) if deadline else None


def seats_in(quiz: Quiz, group_id: int | None) -> list[Seat]:
    enrolments = quiz.activity.course.enrolments.filter(status=Enrolment.Status.ACTIVE)
    enrolments = enrolments.filter(group=group_id) if group_id else enrolments
    attempts = attempts_in(quiz).filter(learner__in=enrolments.values("learner"))
    latest = counting(attempts.filter(current=None).without_answers(), Quiz.Counted.LAST)
    latest |= {attempt.learner_id: attempt for attempt in attempts.exclude(current=None)}
    audience, timetable = Audience(quiz.activity.assignments.all()), Timetable(quiz)
    seats = [
        Seat(learner, name, group or "", latest.get(learner), timetable.terms_of(learner, in_group).extra_minutes)
        for learner, name, in_group, group in enrolments.values_list("learner", "learner__name", "group", "group__name")
        if learner in latest or audience.assignment_of(learner, in_group)
    ]
    return sorted(seats, key=lambda seat: (seat.stage, seat.group, seat.name.casefold()))
