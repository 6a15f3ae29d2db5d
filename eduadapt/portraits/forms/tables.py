"""Choosing a file of facts, and saying what its columns are."""

from datetime import date, datetime, time, timedelta
from functools import cached_property
from typing import Any
from zoneinfo import ZoneInfo

from django import forms
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from eduadapt.courses.forms.uploads import TableUploadForm
from eduadapt.portraits.importing.columns import comes_last
from eduadapt.portraits.models import ImportedColumn, ImportedTable
from eduadapt.portraits.models.tables import AT_THE_END, BEFORE_THE_START

LONGEST_TERM = 40
FLAGS = ("is_sensitive", "is_shown_to_students")


class FactsUploadForm(TableUploadForm):
    field_order = ["about", "file"]
    about = forms.ChoiceField(
        label=_("Whom is it about?"),
        widget=forms.RadioSelect,
        choices=[
            ("class", _("This class: marks, attendance or anything else that you know of them")),
            ("past", _("Past students, with who passed, for pass prediction to learn from")),
        ],
    )


class ColumnsForm(forms.Form):
    """When a table's columns became known, with one answer for all and exceptions, and who may see them.

    Saving writes the answers into `columns`. Where `wanted` is given, the teacher also picks the columns to keep.
    """

    def __init__(
        self, data: Any, table: ImportedTable, columns: list[ImportedColumn], wanted: list[bool] | None = None
    ) -> None:
        super().__init__(data)
        self.table, self.columns, self.zone = table, columns, ZoneInfo(table.course.time_zone)
        self.today = timezone.localdate(timezone=self.zone)
        self.can_choose = wanted is not None
        whens = list(map(self._when, columns))
        # No file says when its past students' facts were known, and too early a guess would let the future in.
        usual = None if table.is_history and self.can_choose else max(whens, key=whens.count)
        label = _("When in their term was this known?") if table.is_history else _("When did this become known?")
        self.fields["when"] = self._when_field(label=label, initial=usual, required=True)
        for at, (column, when) in enumerate(zip(columns, whens, strict=True)):
            self.fields[f"when-{at}"] = self._when_field(initial=None if when == usual else when, required=False)
            for flag in FLAGS[:1] if table.is_history else FLAGS:
                self.fields[f"{flag}-{at}"] = forms.BooleanField(required=False, initial=getattr(column, flag))
            if wanted is not None:
                self.fields[f"keep-{at}"] = forms.BooleanField(required=False, initial=wanted[at])

    @cached_property
    def weeks(self) -> list[tuple[str, object]]:
        weeks = [(str(week), _("In week %(week)d") % {"week": week}) for week in range(1, LONGEST_TERM + 1)]
        return [(str(BEFORE_THE_START), _("Before the start")), (str(AT_THE_END), _("At the end")), *weeks]

    def rows(self) -> list[dict[str, object]]:
        parts = ("keep", "when", *FLAGS)
        return [
            {"column": column} | {part: self[f"{part}-{at}"] for part in parts if f"{part}-{at}" in self.fields}
            for at, column in enumerate(self.columns)
        ]

    def clean(self) -> None:
        if self.can_choose and not any(self.cleaned_data.get(f"keep-{at}") for at in range(len(self.columns))):
            raise forms.ValidationError(_("Tick at least one column."))

    def save(self) -> list[ImportedColumn]:
        """Return the columns to keep, unsaved."""
        answers, now = self.cleaned_data, timezone.now()
        for at, column in enumerate(self.columns):
            when = answers["when"] if answers[f"when-{at}"] is None else answers[f"when-{at}"]
            if self.table.is_history:
                column.known_week = when
            elif column.known_at is None or when != self._when(column):
                # The end of the day, so that nothing counts as known before it was. An outcome is the day's last news.
                known_at = min(datetime.combine(when, time.max, self.zone), now)
                column.known_at = known_at if comes_last(column.name) else known_at - timedelta(milliseconds=1)
            for flag in FLAGS:
                setattr(column, flag, answers.get(f"{flag}-{at}", getattr(column, flag)))
        return [column for at, column in enumerate(self.columns) if answers.get(f"keep-{at}", True)]

    def _when(self, column: ImportedColumn) -> date | int | None:
        return column.known_week if self.table.is_history else timezone.localdate(column.known_at, self.zone)

    def _when_field(self, **options: Any) -> forms.Field:
        if self.table.is_history:
            return forms.TypedChoiceField(choices=lambda: self.weeks, coerce=int, empty_value=None, **options)
        return forms.DateField(validators=[self._refuse_unlikely], **options)

    def _refuse_unlikely(self, day: date) -> None:
        if not date(1970, 1, 2) <= day <= self.today:
            raise forms.ValidationError(_("Give today's date or an earlier one, with the year in full."))
