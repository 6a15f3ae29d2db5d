"""Where each student stands in a study, in a fixed number of queries."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple
from uuid import UUID

from django.db.models import TextChoices
from django.utils.translation import gettext_lazy as _

from eduadapt.accounts.models import Learner
from eduadapt.bulk_reading import read_instances, read_values
from eduadapt.courses.models import Assignment, Enrolment, Group, Result
from eduadapt.courses.queries.assignments import Audience
from eduadapt.courses.queries.work import FINISHED, UNSETTLED
from sequences.models import Allocation, Completion, ImportedScore, Study
from sequences.queries.traits import levels_of

Stage = ImportedScore.Stage
# Beyond this many students, reading the whole class is simpler than naming them.
MOST_NAMED = 500
_ALLOCATED = ("learner", "group", "how", "chances", "created_at")


class Step(TextChoices):
    QUESTIONNAIRE = "questionnaire", _("Questionnaire")
    PRETEST = "pretest", _("Pretest")
    WAITING = "waiting", _("Waiting for a handout")
    UNITS = "units", _("Units")
    POSTTEST = "posttest", _("Posttest")
    DONE = "done", _("Finished")


class Outcome(NamedTuple):
    """What a study reads of a result."""

    status: str
    score: float | None
    out_of: float | None
    is_exact: bool


@dataclass
class Participant:
    study: Study
    enrolment: Enrolment
    assignment: Assignment | None  # of the study; None for one who holds a handout and has since left it
    allocation: Allocation | None  # the latest
    units_done: set[int]  # their numbers
    results: dict[UUID | None, Outcome]  # the latest, by activity
    imported: dict[str, float]  # per cent, by stage
    levels: dict[str, str] = field(default_factory=dict)  # by the name of each of the study's traits that is known

    @property
    def learner(self) -> Learner:
        return self.enrolment.learner

    @property
    def name(self) -> str:
        return self.learner.name

    @property
    def group(self) -> Group | None:
        return self.enrolment.group

    @cached_property
    def pretest(self) -> float | None:
        """In per cent."""
        return self.imported.get(Stage.PRETEST, self._percent(self.study.pretest_id))

    @property
    def posttest(self) -> float | None:
        """In per cent."""
        return self.imported.get(Stage.POSTTEST, self._percent(self.study.posttest_id))

    @property
    def pretest_is_estimate(self) -> bool:
        return Stage.PRETEST not in self.imported and self._is_estimate(self.study.pretest_id)

    @property
    def posttest_is_estimate(self) -> bool:
        return Stage.POSTTEST not in self.imported and self._is_estimate(self.study.posttest_id)

    @cached_property
    def has_taken_posttest(self) -> bool:
        """True also while it waits to be marked."""
        result = self.results.get(self.study.posttest_id)
        return Stage.POSTTEST in self.imported or (result is not None and result.status in FINISHED)

    @property
    def open_units(self) -> list[int]:
        """The numbers of the units that they may read: those done, and the next."""
        if self.allocation is None or self.step == Step.WAITING:
            return []
        order: list[int] = self.allocation.handout.order
        return [number for number in order if number in self.units_done or number == self.next_unit or self.is_done]

    @property
    def next_unit(self) -> int | None:
        return self._units_left[0] if self.step == Step.UNITS else None

    @property
    def is_done(self) -> bool:
        return self.step == Step.DONE

    @cached_property
    def step(self) -> Step:
        # Students who work on paper reach the posttest without ticking off their units.
        if self.has_taken_posttest:
            return Step.DONE
        if self.owes(self.study.questionnaire_id):
            return Step.QUESTIONNAIRE
        if self.owes(self.study.pretest_id) and Stage.PRETEST not in self.imported:
            return Step.PRETEST
        if self.allocation is None or self.study.handed_out_at is None:
            return Step.WAITING
        if self._units_left:
            return Step.UNITS
        return Step.POSTTEST if self.owes(self.study.posttest_id) else Step.DONE

    def owes(self, activity_id: UUID | None) -> bool:
        """Whether the study has this activity, and they have neither done it nor been excused."""
        result = self.results.get(activity_id)
        return activity_id is not None and (result is None or result.status in UNSETTLED)

    @property
    def _units_left(self) -> list[int]:
        order = self.allocation.handout.order if self.allocation else []
        return [number for number in order if number not in self.units_done]

    def _percent(self, activity_id: UUID | None) -> float | None:
        result = self.results.get(activity_id)
        return 100 * result.score / result.out_of if result and result.score is not None and result.out_of else None

    def _is_estimate(self, activity_id: UUID | None) -> bool:
        return activity_id in self.results and not self.results[activity_id].is_exact


def participants_of(study: Study) -> list[Participant]:
    """Those whom the study is assigned to and all who ever held a handout, by name, with their levels.

    Until a study is first assigned or handed out, they are the whole course.
    """
    participants, levels = progress_in(study), levels_of(study.traits.all())
    for each in participants:
        each.levels = levels.get(each.enrolment.learner_id, {})
    return participants


def progress_in(study: Study, learner_ids: Collection[UUID] | None = None) -> list[Participant]:
    """The participants among these students, or all, without their levels."""
    named = {"learner__in": learner_ids} if learner_ids is not None and len(learner_ids) <= MOST_NAMED else {}
    given = study.allocations.filter(**named).order_by("created_at", "pk")
    allocations = {
        each.learner_id: each for each in read_instances(given, *_ALLOCATED, handout=study.handouts.in_bulk())
    }
    done: dict[UUID, set[int]] = defaultdict(set)
    for learner, number in read_values(
        Completion.objects.filter(unit__study=study, **named), "learner", "unit__number"
    ):
        done[learner].add(number)
    results: dict[UUID, dict[UUID | None, Outcome]] = defaultdict(dict)
    activities = [study.pk, study.questionnaire_id, study.pretest_id, study.posttest_id]
    history = Result.objects.filter(activity__in=activities, **named).order_by("known_at", "pk")
    for row in read_values(history, "learner", "activity", *Outcome._fields):
        results[row[0]][row[1]] = Outcome._make(row[2:])
    imported: dict[UUID, dict[str, float]] = defaultdict(dict)
    scores = study.scores.filter(**named).order_by("created_at", "pk")
    for learner, stage, percent in read_values(scores, "learner", "stage", "percent"):
        imported[learner][stage] = percent

    assignments = list(Assignment.objects.filter(activity=study.pk))
    audience = Audience(assignments or ([] if study.handed_out_at else [Assignment()]))
    participants = []
    for enrolment in _enrolments(study, named):
        learner, is_active = enrolment.learner_id, enrolment.status == Enrolment.Status.ACTIVE
        assignment = audience.assignment_of(learner, enrolment.group_id) if is_active else None
        if assignment or learner in allocations:
            records = (allocations.get(learner), done[learner], results[learner], imported[learner])
            participants.append(Participant(study, enrolment, assignment, *records))
    return sorted(participants, key=lambda each: (each.name.casefold(), each.enrolment.learner_id))


def _enrolments(study: Study, named: dict[str, Collection[UUID]]) -> list[Enrolment]:
    course_id = study.activity.course_id
    enrolments = Enrolment.objects.filter(course=course_id, **named)
    learners = read_instances(Learner.objects.filter(pk__in=enrolments.values("learner")), "name")
    groups = Group.objects.filter(course=course_id).in_bulk()
    return read_instances(enrolments, "course", "status", learner={each.pk: each for each in learners}, group=groups)
