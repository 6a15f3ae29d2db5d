"""Who passed, and since when that is known. A student with no outcome is absent from the answer, never a fail."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any
from uuid import UUID

from django.utils.module_loading import import_string
from django.utils.translation import gettext as _

from eduadapt import registry
from eduadapt.courses import names
from eduadapt.courses.models import Activity, Course
from eduadapt.portraits.importing.columns import is_total
from eduadapt.portraits.models import Forecast, ImportedColumn, ImportedTable
from eduadapt.portraits.models.tables import column_key
from eduadapt.portraits.prediction.cells import OUTCOMES, Cell, meaning
from eduadapt.portraits.queries.facts import enrolled_learners
from eduadapt.portraits.queries.tables import tables_of

# Up to this share of a course may have their outcome early without cutting off the others' facts.
EARLY_SHARE = 0.25
ONE_SITTING = timedelta(days=1)


@dataclass
class Outcomes:
    """Those that still stand, of the enrolled students."""

    passed: dict[UUID, bool] = field(default_factory=dict)
    known_at: dict[UUID, datetime] = field(default_factory=dict)
    origins: list[str] = field(default_factory=list)  # as `facts_at` takes them, to leave out
    problem: str = ""

    @property
    def began(self) -> datetime | None:
        """When they began to be known, but for an early few."""
        dates = sorted(self.known_at.values())
        return next((each for each in dates if each >= dates[int(EARLY_SHARE * len(dates))] - ONE_SITTING), None)


def outcomes_in(forecast: Forecast, course: Course, now: datetime) -> Outcomes:
    if forecast.quiz is None:
        return _column_outcomes(forecast, course, now)
    quiz = twin_of(forecast.quiz, list(course.activities.all()))
    return _band_outcomes(forecast, quiz, now) if quiz else Outcomes()


def twin_of(quiz: Activity, activities: list[Activity]) -> Activity | None:
    """The same quiz among another course's activities: its copy, or else the only one with its title."""
    twins = [each for each in activities if each.lineage == quiz.lineage] or [
        each for each in activities if each.kind == quiz.kind and names.key(each.title) == names.key(quiz.title)
    ]
    return twins[0] if len(twins) == 1 else None


def column_named(table: ImportedTable, name: str) -> ImportedColumn | None:
    return next((column for column in table.columns.all() if column_key(column.name) == column_key(name)), None)


def cells_of(column: ImportedColumn, whose: str = "pk") -> dict[Any, Cell]:
    """As the file had them, in its order, by the row's id or by its "learner"."""
    rows = column.table.rows.order_by("pk").values_list(whose, "values")
    return {student: values[column.position] for student, values in rows}


def as_written(cell: Cell) -> str:
    return f"{cell:g}" if isinstance(cell, float | int) else cell or ""


def has_passed(forecast: Forecast, cell: Cell) -> bool | None:
    """None for an empty cell, and for one such as "absent" that neither passes nor fails."""
    if forecast.pass_mark is not None:
        return cell >= forecast.pass_mark if isinstance(cell, float | int) else None
    value = meaning(as_written(cell))
    if not forecast.passing_values:
        return None if value is None else OUTCOMES.get(value)
    if value in map(meaning, forecast.passing_values):
        return True
    return False if value in map(meaning, forecast.failing_values) else None


def _band_outcomes(forecast: Forecast, quiz: Activity, now: datetime) -> Outcomes:
    enrolled = set(enrolled_learners(quiz.course))
    bands = [band for source in registry.band_sources for band in import_string(source)(quiz, now)]
    least = {names.key(band.name): band.number for band in bands}.get(names.key(forecast.band), forecast.band_number)
    bands = [band for band in bands if band.learner in enrolled]
    return Outcomes(
        {band.learner: band.number >= least for band in bands},
        {band.learner: band.done_at for band in bands},
        [str(quiz.pk)],
    )


def _column_outcomes(forecast: Forecast, course: Course, now: datetime) -> Outcomes:
    """A later upload supersedes an earlier one. Saying the same again makes nothing newer, except of a total."""
    tables = tables_of(course).filter(is_history=False).prefetch_related("columns")
    columns = [column for table in tables if (column := column_named(table, forecast.column))]
    outcomes = Outcomes(origins=[column.key for column in columns])
    dated = [(column.known_at, column) for column in columns if column.known_at and column.known_at <= now]
    dated.sort(key=lambda each: each[0])
    is_running = is_total(forecast.column)
    if dated and is_running and not _is_over(course, forecast.course, dated[-1][0]):
        outcomes.problem = _("A total is an outcome only after the date when its term ends, under Settings.")
        return outcomes
    enrolled = set(enrolled_learners(course))
    for known_at, column in dated:
        for learner, cell in cells_of(column, "learner").items():
            if learner not in enrolled or (passed := has_passed(forecast, cell)) is None:
                outcomes.passed.pop(learner, None)
                outcomes.known_at.pop(learner, None)
            elif is_running or passed != outcomes.passed.get(learner):
                outcomes.passed[learner], outcomes.known_at[learner] = passed, known_at
    return outcomes


def _is_over(course: Course, current: Course, last_upload: datetime) -> bool:
    """A past course with no last day is over if its marks stopped before the current one began."""
    if course.ends_on or course == current:
        return course.has_ended
    return current.starts_on is not None and last_upload.date() < current.starts_on
