"""A course's forecast and model, and what a teacher may choose for them."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any
from uuid import UUID

from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from eduadapt.courses.models import Activity, Course, Result
from eduadapt.courses.queries.access import Visitor
from eduadapt.portraits.models import Forecast, ImportedColumn, ImportedTable, PassModel
from eduadapt.portraits.models.tables import column_key
from eduadapt.portraits.prediction import Cell, Method, OutcomeError, read_outcome
from eduadapt.portraits.queries.outcomes import cells_of, twin_of

PREDICT = "portraits.predict"
METHODS = {
    Method.ENSEMBLE: _("Ensemble (recommended)"),
    Method.LOGISTIC: _("Logistic regression"),
    Method.TREE: _("Single tree"),
    Method.BOOSTED: _("Boosted trees"),
    Method.FUSION: _("Fusion of logistic and boosted"),
}


def forecast_of(course: Course) -> Forecast | None:
    return Forecast.objects.select_related("quiz").filter(course=course).first()


def model_of(course: Course) -> PassModel | None:
    """Without the parts that only the worker reads, which may be megabytes."""
    models = PassModel.objects.select_related("forecast__quiz").defer("predictor", "held_out")
    return models.filter(forecast__in=Forecast.objects.filter(course=course)).first()


@dataclass
class Offer:
    """What this teacher may learn from in this course: their own courses, its forebears, and what is already chosen.

    Columns and cells come only from the courses that they teach.
    """

    user: Visitor
    course: Course

    @cached_property
    def taught(self) -> set[UUID]:
        return set(Course.objects.filter(teachers=self.user.pk or -1).values_list("pk", flat=True))

    def untaught(self, courses: Iterable[Course], tables: Iterable[ImportedTable]) -> set[Course | ImportedTable]:
        return {
            *(each for each in courses if each.pk not in self.taught),
            *(each for each in tables if each.course_id not in self.taught),
        }

    @cached_property
    def past_courses(self) -> list[Course]:
        line = [self.course]
        while (parent := line[-1].copied_from) and parent not in line:
            line.append(parent)
        chosen = Forecast.past_courses.through.objects.filter(forecast__course=self.course).values("course")
        allowed = Q(pk__in=[*self.taught, *(each.pk for each in line)]) | Q(pk__in=chosen)
        return list(
            Course.objects.filter(allowed).exclude(pk=self.course.pk).distinct().order_by("-starts_on", "title")
        )

    @cached_property
    def tables(self) -> list[ImportedTable]:
        """About past students or about a class, newest first."""
        chosen = Forecast.histories.through.objects.filter(forecast__course=self.course).values("importedtable")
        tables = ImportedTable.objects.filter(Q(course__in=self.taught) | Q(pk__in=chosen), course__deleted_at=None)
        published = tables.exclude(published_at=None).order_by("-published_at")
        return list(published.select_related("course").prefetch_related("columns"))

    @cached_property
    def readable(self) -> list[ImportedTable]:
        return [table for table in self.tables if table.course_id in self.taught]

    @cached_property
    def columns(self) -> dict[str, list[ImportedColumn]]:
        """By `column_key`. Each table's last come first, since that is where an outcome usually stands."""
        columns: dict[str, list[ImportedColumn]] = {}
        for table in sorted(self.readable, key=lambda table: table.course_id != self.course.pk):
            for column in reversed(list(table.columns.all())):
                columns.setdefault(column_key(column.name), []).append(column)
        return columns

    @cached_property
    def bands(self) -> list[tuple[Activity, int, str]]:
        """Each of the course's quizzes with every band, above the lowest, that anyone has reached in it or a twin."""
        activities: dict[Any, list[Activity]] = {}
        for activity in Activity.objects.filter(course__in=[self.course, *self.past_courses]).order_by("-created_at"):
            activities.setdefault(activity.course_id, []).append(activity)
        found = []
        for quiz in activities.get(self.course.pk, []):
            twins = [twin for each in activities.values() if (twin := twin_of(quiz, each))]
            found.append((quiz, {twin.pk for twin in twins}))
        results = Result.objects.filter(activity__in=set().union(*(twins for _quiz, twins in found)), band_number__gt=0)
        reached = list(
            results.values_list("activity", "band_number", "band").distinct().order_by("band_number", "band")
        )
        return [
            (quiz, number, name)
            for quiz, twins in found
            for name, number in {name: number for pk, number, name in reached if number and pk in twins}.items()
        ]

    def cells(self, name: str) -> list[Cell]:
        """The different values that columns of this name hold."""
        columns = self.columns.get(column_key(name), [])
        return list({cell for column in columns for cell in cells_of(column).values() if cell is not None})


def reads_as_outcome(cells: list[Cell]) -> bool:
    try:
        return any(each is not None for each in read_outcome(cells))
    except OutcomeError:
        return False


def likely_outcome(table: ImportedTable) -> ImportedColumn | None:
    """Of the columns that became known last, the last that says pass or fail, or else the last of all."""
    rows = list(table.rows.values_list("values", flat=True)[:500])

    def rank(column: ImportedColumn) -> tuple[float, bool, int]:
        when = column.known_at.timestamp() if column.known_at else column.known_week or 0
        return when, reads_as_outcome([values[column.position] for values in rows]), column.position

    return max(table.columns.all(), key=rank, default=None)
