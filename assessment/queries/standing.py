"""What one student has done in a quiz, and what they may do next."""

from functools import cached_property
from uuid import UUID

from django.utils import timezone

from assessment.models import Attempt, Quiz
from assessment.queries.attempts import attempts_in, counting
from assessment.queries.terms import Timetable
from eduadapt.courses.models import Enrolment


class Standing:
    """Keys and chances belong to the student, not to one attempt: the first one's keys would give the second away."""

    def __init__(self, quiz: Quiz, learner_id: UUID) -> None:
        self.quiz, self.now = quiz, timezone.now()
        self.enrolment = Enrolment.objects.get(course=quiz.activity.course_id, learner=learner_id)
        self.terms = Timetable(quiz).terms_of(learner_id, self.enrolment.group_id)
        found = attempts_in(quiz).filter(learner=learner_id).without_answers()
        # An uploaded row with gaps gives no band, so it does not use up an attempt.
        self.attempts = list(found.exclude(upload__isnull=False, band=None).order_by("started_at"))

    @property
    def live(self) -> Attempt | None:
        return next((each for each in reversed(self.attempts) if each.is_live), None)

    @cached_property
    def counted(self) -> Attempt | None:
        return next(iter(counting(self.attempts, self.quiz.counted).values()), None)

    @property
    def is_early(self) -> bool:
        return self.terms.opens_at is not None and self.now < self.terms.opens_at

    @property
    def is_closed(self) -> bool:
        return self.terms.closes_at is not None and self.now >= self.terms.closes_at

    @property
    def has_seen_keys(self) -> bool:
        since = self.terms.attempts_given_at
        return any(each.keys_seen_at and (since is None or since < each.keys_seen_at) for each in self.attempts)

    @property
    def attempts_left(self) -> int | None:
        """None is no limit."""
        if self.is_closed or self.has_seen_keys:
            return 0
        return None if self.terms.attempts is None else max(0, self.terms.attempts - len(self.attempts))

    @property
    def may_start(self) -> bool:
        return not self.live and not self.is_early and self.attempts_left != 0

    @property
    def open_estimate(self) -> Attempt | None:
        """The latest attempt, if the student may still answer more of it."""
        latest = self.attempts[-1] if self.attempts and not self.live and not self.is_closed else None
        if latest is None or latest.is_exact or latest.model_id is None or latest.keys_seen_at or latest.lapsed:
            return None
        has_time = latest.deadline_at is None or self.now < latest.deadline_at
        return latest if has_time and (self.quiz.allows_exact or latest.is_unsure) else None

    @property
    def may_ask_for_keys(self) -> bool:
        return self.quiz.shows_answers and bool(self.attempts) and not self.live

    def sees_keys_of(self, attempt: Attempt) -> bool:
        if attempt.is_practice and not attempt.is_live:
            return attempt.gives_feedback
        has_nothing_to_lose = self.attempts_left == 0 and self.open_estimate is None
        return self.may_ask_for_keys and (has_nothing_to_lose or self.attempts[-1].keys_seen_at is not None)
