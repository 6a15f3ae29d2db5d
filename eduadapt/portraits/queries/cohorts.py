"""The students whom a model learns from, as they stood at the point of term that this class has reached."""

from dataclasses import dataclass, field, replace
from datetime import datetime, time, timedelta
from math import inf
from zoneinfo import ZoneInfo

from django.utils.translation import gettext as _

from eduadapt.courses.models import Course, Enrolment
from eduadapt.portraits.facts import GROUP, Column, Measure
from eduadapt.portraits.models import Forecast, ImportedTable
from eduadapt.portraits.prediction import FEWEST_STUDENTS, SMALLEST_GROUP, Cell, Inputs
from eduadapt.portraits.queries.facts import enrolled_learners, facts_at
from eduadapt.portraits.queries.outcomes import Outcomes, cells_of, column_named, has_passed, outcomes_in
from eduadapt.portraits.queries.pooling import Cohort, each_student_once, far_from_the_past, on_common_ground
from eduadapt.portraits.queries.tables import history_of

AN_INSTANT = timedelta(microseconds=1)


@dataclass(frozen=True)
class TrainingSet:
    """A trial has no facts on this class to go by, so it learns from all that came before the outcome."""

    this_class: Cohort
    cohorts: list[Cohort]
    measures: dict[str, Measure]  # the inputs
    day: int | None  # of term, from 0
    is_trial: bool = False
    far: set[str] = field(default_factory=set)  # left out, as this class lies far from the past students in them

    @property
    def passed(self) -> list[bool | None]:
        return [cohort.passed[place] for cohort in self.cohorts for place in cohort.with_outcome]

    @property
    def cohort_numbers(self) -> list[int]:
        return [number for number, cohort in enumerate(self.cohorts) for _place in cohort.with_outcome]

    @property
    def inputs(self) -> Inputs:
        return Inputs.from_columns({key: self.cells(key) for key in sorted(self.measures)}, len(self.passed))

    def cells(self, key: str, *, later_too: bool = False) -> list[Cell]:
        """One measure, for every student who has an outcome."""
        cells: list[Cell] = []
        for cohort in self.cohorts:
            columns = cohort.columns + cohort.later if later_too else cohort.columns
            values = next((column.values for column in columns if column.measure.key == key), None)
            cells += [values[place] if values else None for place in cohort.with_outcome]
        return cells


def training_set(forecast: Forecast, now: datetime) -> TrainingSet:
    course = forecast.course
    this_class, cohorts = _this_class(forecast, now)
    moment = this_class.outcome_began or now
    day = (moment.astimezone(ZoneInfo(course.time_zone)).date() - course.starts_on).days if course.starts_on else None
    histories = forecast.histories.filter(course__deleted_at=None)
    tables = list(histories.order_by("-published_at").prefetch_related("columns"))
    cohorts += [_past_course(forecast, past, day, now) for past in forecast.past_courses.order_by("-starts_on", "pk")]
    cohorts += [_history(forecast, table, inf if day is None else day) for table in tables]
    # Another course's table may name students whom this course's teachers never taught.
    own_tables = [table for table in tables if table.course_id == course.pk]
    own = {course.pk, *(table.pk for table in own_tables)}
    cohorts = each_student_once([each if each.source in own else _unless_tiny(each) for each in cohorts])
    measures = _usable(forecast, cohorts, this_class)
    shared = {column.measure.key for column in this_class.columns} & measures.keys()
    if shared or not own_tables:
        far = shared & far_from_the_past(this_class, cohorts)
        cohorts, keys = on_common_ground(cohorts, shared - far)
        return _each_fact_once(TrainingSet(this_class, cohorts, {key: measures[key] for key in keys}, day, far=far))
    cohorts = each_student_once([_history(forecast, table, inf) for table in own_tables])
    measures = _usable(forecast, cohorts, this_class)
    cohorts, keys = on_common_ground(cohorts, set(measures))
    return TrainingSet(this_class, cohorts, {key: measures[key] for key in keys}, day, is_trial=True)


def _this_class(forecast: Forecast, now: datetime) -> tuple[Cohort, list[Cohort]]:
    """The class to predict for, which stands still once most have an outcome, and the class to learn from, if any."""
    course = forecast.course
    outcomes = outcomes_in(forecast, course, now)
    is_decided = 2 * len(outcomes.passed) > len(enrolled_learners(course))
    # The first to sit a quiz are no fair sample of a class, but a teacher's column of outcomes is meant to be used.
    teaches = not forecast.quiz and (is_decided or len(outcomes.passed) >= FEWEST_STUDENTS)
    if is_decided:
        before = replace(_before_outcomes(course, outcomes, now), outcome_began=outcomes.began)
        return before, [before] if teaches else []
    return _course_cohort(course, outcomes, now), [_before_outcomes(course, outcomes, now)] if teaches else []


def _unless_tiny(cohort: Cohort) -> Cohort:
    """Even the counts of so few would tell this course's teachers how another's students did."""
    is_tiny = 0 < len(cohort.with_outcome) < SMALLEST_GROUP
    return cohort.unused(_("Too few of its students have this outcome.")) if is_tiny else cohort


def _each_fact_once(training: TrainingSet) -> TrainingSet:
    """A mid-term test is known by its title too. Twins would share their importance, and be given as two reasons."""
    own = {column.measure.key: column.values for column in training.this_class.columns}
    kept = {(*training.cells(key), *own[key]): key for key in reversed(own) if key in training.measures}
    return replace(training, measures={key: training.measures[key] for key in kept.values()})


def _usable(forecast: Forecast, cohorts: list[Cohort], this_class: Cohort) -> dict[str, Measure]:
    """A group's name means nothing in another year. What is sensitive in one course is so in all."""
    columns = [column for cohort in [this_class, *cohorts] for column in cohort.columns]
    barred = {GROUP} | {
        each.measure.key for each in columns if each.measure.is_sensitive and not forecast.uses_sensitive
    }
    measures = (column.measure for cohort in cohorts if cohort.with_outcome for column in cohort.columns)
    return {measure.key: measure for measure in measures if measure.key not in barred and not measure.restates}


def _past_course(forecast: Forecast, course: Course, day: int | None, now: datetime) -> Cohort:
    if day is None or course.starts_on is None:
        return Cohort(
            course.pk, course.title, problem=_("Give both courses the date when term starts, under Settings.")
        )
    # Whole days, so that the table, and with it the model, changes at most once a day.
    same_point = datetime.combine(course.starts_on + timedelta(days=day), time.min, ZoneInfo(course.time_zone))
    return _before_outcomes(course, outcomes_in(forecast, course, now), min(same_point, now))


def _before_outcomes(course: Course, outcomes: Outcomes, moment: datetime) -> Cohort:
    return _course_cohort(course, outcomes, min(moment, began - AN_INSTANT) if (began := outcomes.began) else moment)


def _course_cohort(course: Course, outcomes: Outcomes, moment: datetime) -> Cohort:
    table = facts_at(course, moment, leave_out=outcomes.origins)
    name_of = dict(course.enrolments.values_list("learner", "learner__name"))
    decided = {learner for learner, known_at in outcomes.known_at.items() if known_at <= moment}
    return Cohort(
        course.pk,
        course.title,
        table.learners,
        [outcomes.passed.get(learner) for learner in table.learners],
        table.columns,
        labels=[name_of.get(learner, "") for learner in table.learners],
        withdrawn=course.enrolments.filter(status=Enrolment.Status.WITHDRAWN).count(),
        early=frozenset(place for place, learner in enumerate(table.learners) if learner in decided),
        problem=outcomes.problem,
    )


def _history(forecast: Forecast, table: ImportedTable, day: float) -> Cohort:
    outcome = None if forecast.quiz else column_named(table, forecast.column)
    if outcome is None:
        return Cohort(table.pk, table.name, problem=_("It has no column for this outcome."))
    cells, history = cells_of(outcome), history_of(table)
    others = {each.measure.key: each for each in history.columns}
    outcome_day = others.pop(outcome.key).day
    passed = [has_passed(forecast, cell) for cell in cells.values()]
    cohort = Cohort(table.pk, table.name, list(cells), passed, labels=history.labels)
    for each in others.values():
        column = Column(each.measure, each.values, [each.out_of] * len(cells) if each.out_of else None)
        (cohort.columns if each.day <= day and each.day < outcome_day else cohort.later).append(column)
    return cohort
