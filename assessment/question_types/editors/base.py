"""What the editors of all types have in common."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from django import forms
from django.utils.translation import gettext_lazy as _

from assessment.drafts import Draft, Json
from assessment.question_types.editors.fields import FaithfulForm, Line, Markup
from eduadapt.admission.numbers import whole_number

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

MOST_ROWS = 1000
ROWS_ADDED = 3
CREDIT_LABEL = _("Credit for %(number)d (%%)")
FEEDBACK_LABEL = _("Feedback for %(number)d")


class Editor(FaithfulForm):
    """The teacher's fields for one type. `stored` is the question being edited, if it is of this type."""

    template_name = "assessment/question_types/editor.html"
    about: "StrOrPromise"
    stem_label: "StrOrPromise" = _("Question")
    stem_help_template = ""

    def __init__(
        self, data: Any, stored: Draft | None = None, *, typed: Json | None = None, more: bool = False
    ) -> None:
        """`typed` refills an unbound form, and `more` asks for further empty rows."""
        super().__init__(data, initial=(self.initial_from(stored) if stored else {}) | (typed or {}))
        self.stored, self.more = stored, more

    def initial_from(self, stored: Draft) -> Json:
        return {}

    def build(self) -> tuple[Json, Json]:
        """Return the content and key, or raise ValidationError."""
        return {}, {}

    def clean(self) -> None:
        # An imported question may break rules of ours, and must still be saved as it is.
        if self.stored and not self.has_changed():
            self.content, self.key = self.stored.content, self.stored.key
        elif not self.errors:
            self.content, self.key = self.build()

    def stem_to_edit(self) -> str:
        return self.stored.stem if self.stored else ""

    def read_stem(self, text: str) -> tuple[str, Json, Json]:
        """Return the stem, content and key of a valid editor, or raise ValidationError."""
        return text, self.content, self.key


@dataclass(frozen=True)
class Column:
    name: str
    label: "StrOrPromise"
    field: type[Line] = Line
    # Hidden until the teacher asks for it.
    is_extra: bool = False


def extra_columns(prefix: str) -> tuple[Column, Column]:
    return (
        Column(f"{prefix}_credit", CREDIT_LABEL, is_extra=True),
        Column(f"{prefix}_feedback", FEEDBACK_LABEL, Markup, is_extra=True),
    )


@dataclass(frozen=True)
class Row:
    place: int
    main: list[forms.BoundField]
    extra: list[forms.BoundField]


class RowsEditor(Editor):
    """An editor with a table of any length. Its cells are fields named COLUMN_PLACE."""

    template_name = "assessment/question_types/rows_editor.html"
    columns: tuple[Column, ...]
    least_rows = 4
    legend: "StrOrPromise"
    hint: "StrOrPromise"
    fields_below: tuple[str, ...] = ()

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        filled = self._length(name for name, value in self.initial.items() if value)
        shown = min(self._length(self.data or self.initial), MOST_ROWS) + (ROWS_ADDED if self.more else 0)
        self.length = max(self.least_rows, filled + 1, shown)
        for place in range(self.length):
            for column in self.columns:
                field = column.field(label=column.label % {"number": place + 1})
                field.widget.attrs["class"] = f"form-control {field.widget.attrs.get('class', '')}"
                field.widget.attrs["autocomplete"] = "off"
                self.fields[f"{column.name}_{place}"] = field

    def _length(self, names: Iterable[str]) -> int:
        columns, parts = {column.name for column in self.columns}, (name.rpartition("_") for name in names)
        places = (whole_number(at) for name, _bar, at in parts if name in columns)
        return max((place + 1 for place in places if place is not None), default=0)

    def cells(self, rows: Iterable[Iterable[str]]) -> Json:
        """Name the values of rows, for `initial_from`."""
        return {
            f"{column.name}_{place}": value
            for place, row in enumerate(rows)
            for column, value in zip(self.columns, row, strict=True)
        }

    def filled_rows(self) -> Mapping[int, list[str]]:
        rows = ([self.cleaned_data[f"{column.name}_{at}"] for column in self.columns] for at in range(self.length))
        return {place: row for place, row in enumerate(rows) if any(row)}

    @cached_property
    def rows(self) -> list[Row]:
        def part(place: int, is_extra: bool) -> list[forms.BoundField]:
            return [self[f"{column.name}_{place}"] for column in self.columns if column.is_extra == is_extra]

        return [Row(place, part(place, False), part(place, True)) for place in range(self.length)]

    def has_extras(self) -> bool:
        return any(field.value() for row in self.rows for field in row.extra)

    def below(self) -> list[forms.BoundField]:
        return [self[name] for name in self.fields_below]
