"""The students whom a model learns from, as they stood at the point of term that this class has reached."""

from dataclasses import dataclass, field, replace
from datetime import datetime, time, timedelta
from math import inf
from typing import Any
from zoneinfo import ZoneInfo

from django.utils.translation import gettext as _

from eduadapt.courses import names
from eduadapt.courses.models import Course, Enrolment
from eduadapt.portraits.facts import GROUP, Column, Measure
from eduadapt.portraits.models import Forecast, ImportedTable
from eduadapt.portraits.prediction import Cell, Inputs
from eduadapt.portraits.queries.facts import facts_at
from eduadapt.portraits.queries.outcomes import cells_of, column_named, has_passed, outcomes_in
from eduadapt.portraits.queries.tables import history_of

MOST_BY_LUCK = 0.6
AN_INSTANT = timedelta(microseconds=1)


@dataclass(frozen=True)
class Cohort:
    """A course or a table of past students. Its lists run side by side."""

    name: str
    students: list[Any] = field(default_factory=list)  # the ids of learners, or of a table's rows
    passed: list[bool | None] = field(default_factory=list)
    columns: list[Column] = field(default_factory=list)  # known by the point of term, and before the outcome
    later: list[Column] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)
    withdrawn: int = 0
    repeats: int = 0  # students who are in an earlier cohort too, and so have no outcome in this one
    outcome_began: datetime | None = None
    problem: str = ""

    @property
    def with_outcome(self) -> list[int]:
        return [place for place, passed in enumerate(self.passed) if passed is not None]

    @property
    def inputs(self) -> Inputs:
        return Inputs.from_columns({column.measure.key: column.values for column in self.columns}, len(self.students))


@dataclass(frozen=True)
class TrainingSet:
    """A trial has no facts on this class to go by, so it learns from all that came before the outcome."""

    this_class: Cohort
    cohorts: list[Cohort]
    measures: dict[str, Measure]  # the inputs
    day: int | None  # of term, from 0
    is_trial: bool = False

    @property
    def passed(self) -> list[bool | None]:
        return [passed for cohort in self.cohorts for passed in cohort.passed if passed is not None]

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
    this_class = _course_cohort(forecast, course, now, now)
    moment = this_class.outcome_began or now
    day = (moment.astimezone(ZoneInfo(course.time_zone)).date() - course.starts_on).days if course.starts_on else None
    tables = list(forecast.histories.order_by("published_at").prefetch_related("columns"))
    # The first to sit a quiz are no fair sample of a class, but a teacher's column of outcomes is meant to be used.
    cohorts = [this_class] if this_class.with_outcome and not forecast.quiz else []
    cohorts += [_past_course(forecast, past, day, now) for past in forecast.past_courses.order_by("starts_on", "pk")]
    cohorts += [_history(forecast, table, inf if day is None else day) for table in tables]
    cohorts = _each_student_once(cohorts)
    measures = _usable(forecast, cohorts, this_class)
    shared = {column.measure.key for column in this_class.columns} & measures.keys()
    # Another course's table may name students whom this course's teachers never taught.
    own_tables = [table for table in tables if table.course_id == course.pk]
    if shared or not own_tables:
        return _each_fact_once(TrainingSet(this_class, cohorts, {key: measures[key] for key in shared}, day))
    cohorts = _each_student_once([_history(forecast, table, inf) for table in own_tables])
    return TrainingSet(this_class, cohorts, _usable(forecast, cohorts, this_class), day, is_trial=True)


def _each_fact_once(training: TrainingSet) -> TrainingSet:
    """A mid-term test is known by its title too. Twins would share their importance, and be given as two reasons."""
    own = {column.measure.key: column.values for column in training.this_class.columns}
    kept = {(*training.cells(key), *own[key]): key for key in reversed(own) if key in training.measures}
    return replace(training, measures={key: training.measures[key] for key in kept.values()})


def _each_student_once(cohorts: list[Cohort]) -> list[Cohort]:
    """A file imported twice would let a model be tested on students whom it had learnt from."""
    kept: list[Cohort] = []
    for cohort in cohorts:
        repeats = set[int]().union(*(_repeats(cohort, earlier) for earlier in kept))
        passed = [None if place in repeats else each for place, each in enumerate(cohort.passed)]
        kept.append(replace(cohort, passed=passed, repeats=len(repeats)) if repeats else cohort)
    return kept


def _repeats(cohort: Cohort, earlier: Cohort) -> set[int]:
    """The places of those with the same label, facts and outcome. Labels such as 1, 2, 3 match now and then by luck."""
    keys = sorted(cohort.inputs.columns.keys() & earlier.inputs.columns.keys())

    def rows(each: Cohort) -> dict[int, tuple[object, ...]]:
        found = list(zip(map(names.key, each.labels), each.passed, *map(each.inputs.cells, keys), strict=True))
        return {place: found[place] for place in each.with_outcome if each.labels[place]}

    seen, own = set(rows(earlier).values()), rows(cohort)
    repeats = {place for place, row in own.items() if row in seen}
    return repeats if keys and len(repeats) > MOST_BY_LUCK * min(len(seen), len(own)) else set()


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
        return Cohort(course.title, problem=_("Give both courses the date when term starts, under Settings."))
    # Whole days, so that the table, and with it the model, changes at most once a day.
    same_point = datetime.combine(course.starts_on + timedelta(days=day), time.min, ZoneInfo(course.time_zone))
    return _course_cohort(forecast, course, min(same_point, now), now)


def _course_cohort(forecast: Forecast, course: Course, moment: datetime, now: datetime) -> Cohort:
    """As of `moment` or, if that is earlier, of just before the first outcome."""
    outcomes = outcomes_in(forecast, course, now)
    if outcomes.began:
        moment = min(moment, outcomes.began - AN_INSTANT)
    table = facts_at(course, moment, leave_out=outcomes.origins)
    passed = [outcomes.passed.get(learner) for learner in table.learners]
    withdrawn = course.enrolments.filter(status=Enrolment.Status.WITHDRAWN).count()
    name_of = dict(course.enrolments.values_list("learner", "learner__name"))
    labels = [name_of.get(learner, "") for learner in table.learners]
    return Cohort(
        course.title, table.learners, passed, table.columns, [], labels, withdrawn, outcome_began=outcomes.began
    )


def _history(forecast: Forecast, table: ImportedTable, day: float) -> Cohort:
    outcome = None if forecast.quiz else column_named(table, forecast.column)
    if outcome is None:
        return Cohort(table.name, problem=_("It has no column for this outcome."))
    cells, history = cells_of(outcome), history_of(table)
    others = {each.measure.key: each for each in history.columns}
    outcome_day = others.pop(outcome.key).day
    passed = [has_passed(forecast, cell) for cell in cells.values()]
    cohort = Cohort(table.name, list(cells), passed, labels=history.labels)
    for each in others.values():
        column = Column(each.measure, each.values, [each.out_of] * len(cells) if each.out_of else None)
        (cohort.columns if each.day <= day and each.day < outcome_day else cohort.later).append(column)
    return cohort
