"""Choosing what to predict, and what to learn from."""

from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from eduadapt.portraits.importing.columns import comes_last
from eduadapt.portraits.models import Forecast, ImportedTable
from eduadapt.portraits.models.tables import column_key
from eduadapt.portraits.prediction import Method, Options, TreeKind
from eduadapt.portraits.prediction.cells import OUTCOMES, meaning
from eduadapt.portraits.queries.forecasts import METHODS, Offer, likely_outcome, reads_as_outcome
from eduadapt.portraits.queries.outcomes import as_written, column_named

TREES = {TreeKind.CART: "CART", TreeKind.C45: "C4.5", TreeKind.ID3: "ID3"}
TREE_FIELDS = ("tree", "max_depth", "min_leaf", "prune")
VALUE_FIELDS = ("passing_values", "failing_values")
MOST_VALUES = 40


class Ticks(forms.MultipleChoiceField):
    """A tick that is no longer on offer, as after a change of outcome, is dropped."""

    widget = forms.CheckboxSelectMultiple

    def __init__(self, **options: Any) -> None:
        super().__init__(required=False, **options)

    def clean(self, value: Any) -> list[str]:
        return [each for each in value or [] if self.valid_value(each)]


class ForecastForm(forms.Form):
    """It asks what counts as passing only once the chosen column turns out not to say so itself."""

    outcome = forms.ChoiceField(label=_("What to predict"), help_text=_("A band in a quiz, or an imported column."))
    pass_mark = forms.FloatField(
        label=_("Lowest mark that passes"),
        required=False,
        help_text=_("A student with no mark, or with a word such as “absent”, is left out."),
    )
    passing_values = Ticks(label=_("Values that pass"))
    failing_values = Ticks(label=_("Values that fail"), help_text=_("Students with any other value are left out."))
    past_courses = Ticks(label=_("Past courses to learn from"))
    histories = Ticks(label=_("Imported past students to learn from"))
    uses_sensitive = forms.BooleanField(
        label=_("Let the model use sensitive facts, such as gender"),
        required=False,
        help_text=_("Either way, they are used to check that it is fair."),
    )
    method = forms.ChoiceField(label=_("Method"), choices=METHODS.items(), initial=Method.ENSEMBLE.value)
    tree = forms.ChoiceField(label=_("Kind of tree"), choices=TREES.items())
    max_depth = forms.IntegerField(label=_("Most levels"), min_value=1, max_value=20)
    min_leaf = forms.IntegerField(label=_("Fewest students in a leaf"), min_value=1, max_value=1000)
    prune = forms.BooleanField(label=_("Prune it once it is grown"), required=False)

    def __init__(self, data: QueryDict | None, offer: Offer, forecast: Forecast | None, table_id: str = "") -> None:
        self.offer, self.forecast = offer, forecast
        # What the teachers of other courses have lent is for the outcome that they chose, and for no other column.
        self.lent = offer.untaught(forecast.past_courses.all(), forecast.histories.all()) if forecast else set()
        table = next((each for each in offer.readable if str(each.pk) == table_id), None)
        super().__init__(data, initial=_initial(offer, forecast, table))
        bands = {
            _band_choice(quiz.pk, name): gettext("%(quiz)s: %(band)s or better") % {"quiz": quiz, "band": name}
            for quiz, _number, name in offer.bands
        }
        self.bands = dict(zip(bands, offer.bands, strict=True))
        self.columns = {_column_choice(key): columns[0].name for key, columns in offer.columns.items()}
        if forecast and forecast.column and self.lent:
            self.columns[_column_choice(column_key(forecast.column))] = forecast.column
        if forecast and forecast.quiz and (chosen := _band_choice(forecast.quiz_id, forecast.band)) not in bands:
            bands[chosen], self.bands[chosen] = str(forecast), (forecast.quiz, forecast.band_number, forecast.band)
        groups = {gettext("Quizzes"): bands, gettext("Imported columns"): self.columns}
        self.has_outcomes = any(groups.values())
        self._offer("outcome", {"": gettext("Choose…")} | {name: each for name, each in groups.items() if each})
        self._offer("past_courses", {str(course.pk): course.title for course in offer.past_courses})
        self._offer("histories", {str(each.pk): f"{each} ({each.course})" for each in offer.tables if each.is_history})
        self._ask_what_passes(self.columns.get(self["outcome"].value(), ""))

    def _offer(self, name: str, choices: dict[str, Any]) -> None:
        if choices:
            self.fields[name].choices = choices  # type: ignore[attr-defined]
        else:
            del self.fields[name]

    def _ask_what_passes(self, column: str) -> None:
        if column and self.lent and self.forecast and column == self.forecast.column:
            cells = [*self.forecast.passing_values, *self.forecast.failing_values]
            is_plain, has_marks = not cells, self.forecast.pass_mark is not None
        else:
            cells = self.offer.cells(column) if column else []
            is_plain = not cells or reads_as_outcome(cells)
            has_marks = not is_plain and sum(not isinstance(cell, str) for cell in cells) > 2
        written = {meaning(as_written(cell)): as_written(cell) for cell in sorted(cells, key=as_written)}
        values = {} if is_plain or has_marks else dict(list(written.items())[:MOST_VALUES])
        if not has_marks:
            del self.fields["pass_mark"]
        for name, passes in (("passing_values", True), ("failing_values", False)):
            self._offer(name, {value: value for value in values.values()})
            guessed = [value for key, value in values.items() if key is not None and OUTCOMES.get(key) is passes]
            self.initial[name] = self.initial.get(name) or guessed

    @property
    def main_fields(self) -> list[forms.BoundField]:
        return [field for field in self if field.name not in TREE_FIELDS]

    @property
    def tree_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in TREE_FIELDS]

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if "pass_mark" in data and data["pass_mark"] is None:
            self.add_error("pass_mark", gettext("This column holds marks. Say which is the lowest that passes."))
        if both := set(data.get("passing_values", [])) & set(data.get("failing_values", [])):
            self.add_error("failing_values", gettext("“%(value)s” cannot both pass and fail.") % {"value": min(both)})
        for name in VALUE_FIELDS:
            if data.get(name) == []:
                self.add_error(name, gettext("Tick at least one."))
        for course in self._chosen("past_courses", self.offer.past_courses):
            if undated := next((each for each in (self.offer.course, course) if each.starts_on is None), None):
                words = gettext("Courses are compared week for week, so give “%(course)s” the date when term starts.")
                self.add_error(None, f"{words % {'course': undated}} {gettext('That is under its Settings.')}")
                break
        column = self.columns.get(data.get("outcome", ""), "")
        tables = self._chosen("histories", self.offer.tables)
        untaught = self.offer.untaught(self._chosen("past_courses", self.offer.past_courses), tables)
        if column and (barred := untaught - self.lent if self._keeps_outcome(column) else untaught):
            words = gettext("Only a teacher of “%(name)s” may choose an outcome among its columns. Untick it.")
            self.add_error(None, words % {"name": min(map(str, barred))})
            return data
        for table in tables:
            if "outcome" in data and not (column and column_named(table, column)):
                self.add_error(None, gettext("“%(table)s” has no column for this outcome.") % {"table": table})
        return data

    def _keeps_outcome(self, column: str) -> bool:
        data, before = self.cleaned_data, self.forecast
        return (
            before is not None
            and (column, data.get("pass_mark")) == (before.column, before.pass_mark)
            and all(set(data.get(name, [])) == set(getattr(before, name)) for name in VALUE_FIELDS)
        )

    def _chosen(self, name: str, offered: list[Any]) -> list[Any]:
        return [each for each in offered if str(each.pk) in self.cleaned_data.get(name, [])]

    def choices(self) -> dict[str, Any]:
        """As `set_forecast` takes them."""
        data = self.cleaned_data
        names = ("pass_mark", "passing_values", "failing_values", "method", "uses_sensitive")
        chosen = {name: data[name] for name in names if name in data}
        if data["outcome"] in self.bands:
            chosen["quiz"], chosen["band_number"], chosen["band"] = self.bands[data["outcome"]]
        else:
            chosen["column"] = self.columns[data["outcome"]]
        return chosen | {
            "options": {name: data[name] for name in TREE_FIELDS},
            "past_courses": self._chosen("past_courses", self.offer.past_courses),
            "histories": self._chosen("histories", self.offer.tables),
        }


def _band_choice(quiz_id: object, band: str) -> str:
    return f"band:{quiz_id}:{band}"


def _column_choice(key: str) -> str:
    return f"column:{key}"


def _initial(offer: Offer, forecast: Forecast | None, table: ImportedTable | None) -> dict[str, Any]:
    initial: dict[str, Any] = Options().to_json() | {"histories": []}
    if forecast:
        initial |= forms.model_to_dict(forecast) | forecast.options
        initial |= {name: [str(each.pk) for each in initial[name]] for name in ("past_courses", "histories")}
        band, column = _band_choice(forecast.quiz_id, forecast.band), _column_choice(column_key(forecast.column))
        initial["outcome"] = band if forecast.quiz else column
    elif offer.course.copied_from_id:
        initial["past_courses"] = [str(offer.course.copied_from_id)]
    elif table is None:
        table = next((each for each in offer.tables if each.course == offer.course and _has_outcome(each)), None)
    if table:
        initial["histories"].append(str(table.pk))
        is_settled = forecast and forecast.column and column_named(table, forecast.column)
        if not is_settled and (guess := likely_outcome(table)):
            initial["outcome"] = _column_choice(column_key(guess.name))
    return initial


def _has_outcome(table: ImportedTable) -> bool:
    return table.is_history or any(comes_last(column.name) for column in table.columns.all())
