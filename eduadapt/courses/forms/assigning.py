"""Who gets an activity, and by when."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, time
from typing import Any
from uuid import UUID
from zoneinfo import ZoneInfo

from django import forms
from django.forms.utils import from_current_timezone
from django.utils import timezone
from django.utils.translation import gettext as _

from eduadapt.courses.forms.courses import YEARS, date_input
from eduadapt.courses.models import Activity, Assignment, Enrolment
from eduadapt.courses.queries.students import groups_with_sizes, students_of

END_OF_DAY = time(23, 59)


@dataclass(frozen=True)
class Line:
    """One tick box with its due date."""

    name: str
    label: str
    group_id: int | None = None
    learner_id: UUID | None = None
    size: int | None = None
    in_group: int | None = None  # a student's


class AssignForm(forms.Form):
    """A line for the course, each group and each student who has the activity by name, and a way to add students."""

    def __init__(self, *args: Any, activity: Activity, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        course = activity.course
        self.zone = ZoneInfo(course.time_zone)
        self.assignments: list[Assignment] = []
        self._dates: dict[int | None, datetime | None] = {}  # by group; None is the course
        current = {(each.group_id, each.learner_id): each for each in activity.assignments.all()}
        named = students_of(course).filter(learner__in=activity.assignments.values("learner"))
        self.lines = [
            Line("course", _("Whole course")),
            *(Line(f"group-{each.pk}", each.name, each.pk, size=each.size) for each in groups_with_sizes(course)),  # type: ignore[attr-defined]
            *(
                Line(f"student-{each.pk}", each.name, learner_id=each.learner_id, in_group=each.group_id)
                for each in named
            ),
        ]
        for line in self.lines:
            assignment = current.get((line.group_id, line.learner_id))
            ticked = assignment is not None or len(self.lines) == 1
            self.fields[line.name] = forms.BooleanField(
                required=False, initial=ticked, widget=forms.CheckboxInput({"class": "form-check-input"})
            )
            self._add_due_fields(line.name, line.label, assignment.due_at if assignment else None)
        self.others = (
            students_of(course).filter(status=Enrolment.Status.ACTIVE).exclude(pk__in=[each.pk for each in named])
        )
        self.fields["students"] = forms.ModelMultipleChoiceField(self.others, required=False)
        self._add_due_fields("students", _("the students ticked here"), None)

    def rows(self) -> Iterator[tuple[Line, forms.BoundField, forms.BoundField, forms.BoundField]]:
        for line in self.lines:
            yield line, self[line.name], self[f"{line.name}-date"], self[f"{line.name}-time"]

    def students_due(self) -> tuple[forms.BoundField, forms.BoundField]:
        return self["students-date"], self["students-time"]

    def clean(self) -> None:
        if self.errors:
            return
        for line in self.lines:
            if self._is_ticked(line.name, line.label):
                self._give(line)
        if self._is_ticked("students", _("single students")):
            for each in self.cleaned_data["students"]:
                self._give(Line("students", each.name, learner_id=each.learner_id, in_group=each.group_id))
        if not self.assignments:
            raise forms.ValidationError(_("Tick who should do this."))

    def _give(self, line: Line) -> None:
        """A line left without a date takes the date that its students would have had anyway."""
        due_at = self._due(line.name) or self._dates.get(line.in_group) or self._dates.get(None)
        if line.learner_id is None:
            self._dates[line.group_id] = due_at
        self.assignments.append(Assignment(group_id=line.group_id, learner_id=line.learner_id, due_at=due_at))

    def _add_due_fields(self, name: str, label: str, due_at: datetime | None) -> None:
        local = due_at.astimezone(self.zone) if due_at else None
        day = {"class": "form-control", "aria-label": _("Due date for %(who)s") % {"who": label}, "data-ticks": name}
        hour = {"class": "form-control", "aria-label": _("Due time for %(who)s") % {"who": label}, "type": "time"}
        self.fields[f"{name}-date"] = forms.DateField(
            required=False, initial=local and local.date(), widget=date_input(**day)
        )
        self.fields[f"{name}-time"] = forms.TimeField(
            required=False, initial=local.time() if local else END_OF_DAY, widget=forms.TimeInput(hour, format="%H:%M")
        )

    def _is_ticked(self, name: str, label: str) -> bool:
        ticked, day = bool(self.cleaned_data[name]), self.cleaned_data[f"{name}-date"]
        if not ticked and day and day != self.fields[f"{name}-date"].initial:
            message = _("There is a due date for %(who)s, but no tick. Add the tick, or clear the date.")
            raise forms.ValidationError(message, params={"who": label})
        return ticked

    def _due(self, name: str) -> datetime | None:
        day, hour = self.cleaned_data[f"{name}-date"], self.cleaned_data[f"{name}-time"]
        if day is None:
            return None
        if day.year not in YEARS:
            raise forms.ValidationError(_("Check the year of %(date)s."), params={"date": day.isoformat()})
        with timezone.override(self.zone):
            return from_current_timezone(datetime.combine(day, END_OF_DAY if hour is None else hour))
