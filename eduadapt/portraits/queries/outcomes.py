"""Who passed, and when that began to be known. A student with no outcome is absent from the answer, never a fail."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any
from uuid import UUID

from eduadapt.courses import names
from eduadapt.courses.models import Activity, Course, Result
from eduadapt.portraits.models import Forecast, ImportedColumn, ImportedTable
from eduadapt.portraits.models.tables import column_key
from eduadapt.portraits.prediction.cells import OUTCOMES, Cell, meaning
from eduadapt.portraits.queries.tables import tables_of

HANDED_IN = (Result.Status.DONE, Result.Status.LATE)


@dataclass
class Outcomes:
    passed: dict[UUID, bool] = field(default_factory=dict)
    began: datetime | None = None
    origins: list[str] = field(default_factory=list)  # as `facts_at` takes them, to leave out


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
    results = quiz.results.filter(known_at__lte=now).order_by("known_at", "pk")
    rows = list(results.values_list("learner", "status", "band", "band_number", "known_at"))
    numbers = {names.key(band): number for _learner, _status, band, number, _when in rows if number is not None}
    least = numbers.get(names.key(forecast.band), forecast.band_number)
    latest = {learner: number if status in HANDED_IN else None for learner, status, _band, number, _when in rows}
    return Outcomes(
        {learner: band >= least for learner, band in latest.items() if band is not None},
        next((when for _learner, status, _band, _number, when in rows if status in HANDED_IN), None),
        [str(quiz.pk)],
    )


def _column_outcomes(forecast: Forecast, course: Course, now: datetime) -> Outcomes:
    """A later upload supersedes an earlier one."""
    tables = tables_of(course).filter(is_history=False).prefetch_related("columns")
    columns = [column for table in tables if (column := column_named(table, forecast.column))]
    outcomes = Outcomes(origins=[column.key for column in columns])
    dated = [(column.known_at, column) for column in columns if column.known_at and column.known_at <= now]
    for known_at, column in sorted(dated, key=lambda each: each[0]):
        for learner, cell in cells_of(column, "learner").items():
            if (passed := has_passed(forecast, cell)) is None:
                outcomes.passed.pop(learner, None)
            else:
                outcomes.passed[learner] = passed
                outcomes.began = outcomes.began or known_at
    return outcomes
