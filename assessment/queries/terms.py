"""When, for how long and how often a student may sit a quiz."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from uuid import UUID

from django.db.models import Prefetch, Q

from assessment.models import Allowance, Quiz
from eduadapt.courses.models import Enrolment
from eduadapt.registry import Window


@dataclass(frozen=True)
class Terms:
    opens_at: datetime | None
    closes_at: datetime | None
    minutes: int | None
    extra_minutes: int
    attempts: int | None
    # When the teacher gave this student or group attempts by name, which forgives keys that were seen before.
    attempts_given_at: datetime | None

    def deadline(self, started_at: datetime) -> datetime | None:
        limit = started_at + timedelta(minutes=self.minutes) if self.minutes else None
        return min(filter(None, (limit, self.closes_at)), default=None)


class Timetable:
    """A quiz's terms for many students, in one query. A student's exception beats their group's, field by field."""

    def __init__(self, quiz: Quiz) -> None:
        self.quiz = quiz
        self._allowances = {(each.learner_id, each.group_id): each for each in quiz.allowances.all()}

    def terms_of(self, learner_id: UUID, group_id: int | None) -> Terms:
        own = list(filter(None, map(self._allowances.get, [(learner_id, None), (None, group_id)])))
        extra = next((each.extra_minutes for each in own if each.extra_minutes is not None), 0)
        opens_at = next((each.opens_at for each in own if each.opens_at), self.quiz.opens_at)
        closes_at = next((each.closes_at for each in own if each.closes_at), self.quiz.closes_at)
        granting = next((each for each in own if each.attempts_allowed), None)
        return Terms(
            opens_at,
            # Extra time would be of no use if the quiz closed on the student all the same.
            closes_at and closes_at + timedelta(minutes=extra),
            self.quiz.time_limit and self.quiz.time_limit + extra,
            extra,
            (granting or self.quiz).attempts_allowed,
            granting.given_at if granting else None,
        )


def windows_of(enrolments: Sequence[Enrolment], activity_ids: list[UUID]) -> dict[UUID, Window]:
    learner_id, groups = enrolments[0].learner_id, {each.course_id: each.group_id for each in enrolments}
    own = Prefetch("allowances", Allowance.objects.filter(Q(learner=None) | Q(learner=learner_id)))
    windows = {}
    for quiz in Quiz.objects.filter(pk__in=activity_ids).select_related("activity").prefetch_related(own):
        terms = Timetable(quiz).terms_of(learner_id, groups[quiz.activity.course_id])
        windows[quiz.pk] = Window(terms.opens_at, terms.closes_at)
    return windows
