"""A course as the owner of a storyboard."""

from collections.abc import Mapping
from functools import cached_property
from uuid import UUID

from django.db.models import QuerySet

from assessment.models import Quiz
from curricula.graphs.boards import ACTIVITY, QUIZ
from curricula.graphs.conditions import Fact, Thing
from curricula.models import Storyboard
from curricula.queries.storyboard_owners import Owner, Success, plain
from eduadapt.accounts.models import Learner
from eduadapt.courses.models import Activity, Enrolment, Result
from eduadapt.courses.queries.access import Visitor, teaches
from eduadapt.courses.queries.assignments import assignment_for
from eduadapt.courses.queries.work import FINISHED


class CourseOwner(Owner):
    """Activities are keyed by their lineage, so a storyboard outlasts their renaming and fits a copy of the course."""

    def __init__(self, storyboard: Storyboard, activity: Activity) -> None:
        super().__init__(storyboard, activity.title, (activity.course.title, activity.course.get_absolute_url()))
        self.activity = activity
        self.enrolments = Enrolment.objects.filter(course=activity.course_id, status=Enrolment.Status.ACTIVE)

    @cached_property
    def activities(self) -> dict[str, Activity]:
        others = self.activity.course.activities.exclude(pk=self.activity.pk).order_by("created_at")
        return {str(each.lineage): each for each in others}

    def is_author(self, user: Visitor) -> bool:
        return teaches(user, self.activity.course_id)

    def walker(self, user: Visitor) -> UUID | None:
        enrolment = self.enrolments.filter(learner__user=user.pk or -1).first()
        return enrolment.learner_id if enrolment and assignment_for(self.activity, enrolment) else None

    def learners(self) -> QuerySet[Learner]:
        return Learner.objects.filter(pk__in=self.enrolments.values("learner"))

    def read_things(self) -> Mapping[str, Thing]:
        bands = dict(Quiz.objects.filter(activity__course=self.activity.course_id).values_list("pk", "version__bands"))
        things, taken = {}, set()
        for key, each in self.activities.items():
            title, number = each.title, 1
            while plain(title) in taken:
                number += 1
                title = f"{each.title} ({number})"
            taken.add(plain(title))
            levels = {name: rank for rank, name in enumerate(bands.get(each.pk, ()))}
            things[key] = Thing(title, QUIZ if each.pk in bands else ACTIVITY, each.link, levels, each.obstacle)
        return things

    def facts(self, learner_id: UUID) -> Mapping[str, Fact]:
        history = Result.objects.filter(learner=learner_id, activity__course=self.activity.course_id)
        latest = {result.activity_id: result for result in history.order_by("known_at", "pk")}
        return {
            key: _fact(latest[each.pk], self.things[key]) for key, each in self.activities.items() if each.pk in latest
        }

    def successes(self) -> Mapping[str, Success]:
        return {key: Success(thing.title, "%") for key, thing in self.things.items() if thing.kind == QUIZ}

    def success_of(self, key: str) -> Mapping[UUID, float]:
        history = self.activities[key].results.order_by("known_at", "pk")
        rows = history.values_list("learner", "status", "score", "out_of")
        latest = {learner: _percent(status, score, out_of) for learner, status, score, out_of in rows}
        return {learner: percent for learner, percent in latest.items() if percent is not None}


def course_owner(storyboard: Storyboard) -> CourseOwner | None:
    return CourseOwner(storyboard, storyboard.activity) if storyboard.activity else None


def _fact(result: Result, thing: Thing) -> Fact:
    if result.status not in FINISHED:
        return Fact(is_excused=result.status == Result.Status.EXCUSED)
    return Fact(
        done=True,
        score=_percent(result.status, result.score, result.out_of),
        level=thing.levels.get(result.band, result.band_number),
        awaits_marks=result.score is None and result.band_number is None,
    )


def _percent(status: str, score: float | None, out_of: float | None) -> float | None:
    return 100 * score / out_of if status in FINISHED and score is not None and out_of else None
