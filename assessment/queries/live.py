"""Who is where in a quiz, just now."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import ceil
from uuid import UUID

from django.utils import timezone

from assessment.models import Attempt, Quiz
from assessment.queries.attempts import RANKED, attempts_in, counting
from assessment.queries.terms import Timetable
from eduadapt.bulk_reading import read_instances, read_values
from eduadapt.courses.models import Enrolment
from eduadapt.courses.queries.assignments import Audience


@dataclass(slots=True)
class Seat:
    learner_id: UUID
    name: str
    group_id: int | None
    group: str
    attempt: Attempt | None
    extra_minutes: int = 0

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
    """With just enough of each attempt to count and sort them. Those that are shown need `in_detail`."""
    enrolments = quiz.activity.course.enrolments.filter(status=Enrolment.Status.ACTIVE)
    enrolments = enrolments.filter(group=group_id) if group_id else enrolments
    attempts = read_instances(attempts_in(quiz).filter(learner__in=enrolments.values("learner")), *RANKED)
    latest = counting(attempts, Quiz.Counted.LAST) | {each.learner_id: each for each in attempts if each.is_live}
    audience = Audience(read_instances(quiz.activity.assignments.all(), "learner", "group"))
    seats = [
        Seat(learner, name, in_group, group or "", attempt)
        for learner, name, in_group, group in read_values(
            enrolments, "learner", "learner__name", "group", "group__name"
        )
        if (attempt := latest.get(learner)) or audience.assignment_of(learner, in_group)
    ]
    return sorted(seats, key=lambda seat: (seat.stage, seat.group, seat.name.casefold()))


def in_detail(quiz: Quiz, seats: Sequence[Seat]) -> list[Seat]:
    whole = read_instances(Attempt.objects.filter(pk__in=[seat.attempt.pk for seat in seats if seat.attempt]))
    attempts, timetable = {each.learner_id: each for each in whole}, Timetable(quiz)
    return [
        replace(
            seat,
            attempt=attempts.get(seat.learner_id),
            extra_minutes=timetable.terms_of(seat.learner_id, seat.group_id).extra_minutes,
        )
        for seat in seats
    ]
