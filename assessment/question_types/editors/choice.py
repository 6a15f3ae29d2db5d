from collections.abc import Mapping, Sequence

from django import forms
from django.utils.translation import gettext_lazy as _

from assessment.drafts import Draft, Json
from assessment.question_types.choice import best_places, rewarded_places, single_key
from assessment.question_types.editors.base import Column, Editor, RowsEditor, extra_columns
from assessment.question_types.editors.fields import Markup, credit_text, read_credit
from assessment.question_types.interface import share


def even_credits(right: Sequence[bool]) -> list[float]:
    """The right options share the points and the wrong ones share their loss, so ticking all earns nothing."""
    return [(1 if is_right else -1) / right.count(is_right) for is_right in right]


class Places(forms.TypedMultipleChoiceField):
    """Options ticked as right."""

    def __init__(self) -> None:
        super().__init__(coerce=int, required=False)

    def valid_value(self, value: str) -> bool:
        return value.isdecimal() and len(value) < 9


class OptionsEditor(RowsEditor):
    columns = (Column("option", _("Option %(number)d"), Markup), *extra_columns("option"))
    legend = _("Options")
    fields_below: tuple[str, ...] = ("shuffle",)
    tick_type: str

    right = Places()
    shuffle = forms.BooleanField(
        label=_("These options may be shuffled"),
        help_text=_("If the quiz shuffles options. Untick this if their order matters, as with “All of the above”."),
        required=False,
        initial=True,
    )

    def right_places(self, key: Json) -> list[int]:
        raise NotImplementedError

    def usual_credits(self, right: Sequence[bool]) -> list[float]:
        raise NotImplementedError

    def check(self, right: Sequence[bool], credits: Sequence[float]) -> None:
        raise NotImplementedError

    def ticked(self) -> list[int]:
        return [int(place) for place in self["right"].value() or [] if self.fields["right"].valid_value(str(place))]  # type: ignore[attr-defined]

    def initial_from(self, stored: Draft) -> Json:
        key, right = stored.key, self.right_places(stored.key)
        usual = self.usual_credits([place in right for place in range(len(key["credits"]))])
        credits = map(credit_text, key["credits"], usual)
        cells = self.cells(zip(stored.content["options"], credits, key["feedback"], strict=True))
        return cells | {"right": right, "shuffle": stored.content["shuffle"]}

    def _check_options(self, rows: Mapping[int, list[str]]) -> None:
        options = [row[0] for row in rows.values()]
        if not self.cleaned_data["right"]:
            raise forms.ValidationError(_("Mark the right option."))
        if not all(options):
            raise forms.ValidationError(_("An empty option has feedback or credit."))
        if len(options) < 2:
            raise forms.ValidationError(_("Give at least two options."))
        if len(set(options)) < len(options) and not (self.stored and options == self.stored.content["options"]):
            raise forms.ValidationError(_("Two options are the same."))
        if not set(self.cleaned_data["right"]) <= set(rows):
            raise forms.ValidationError(_("The option marked as right is empty."))
        letters = len(self.stored.content["options"]) if self.stored and not self.stored.stem else 0
        if not set(range(letters)) <= set(rows):
            message = _(
                "Students' results name these options by letter, so fill in the first %(count)d in their order."
            )
            raise forms.ValidationError(message % {"count": letters})

    def build(self) -> tuple[Json, Json]:
        rows = self.filled_rows()
        self._check_options(rows)
        options, percents, feedback = map(list, zip(*rows.values(), strict=True))
        right = [place in self.cleaned_data["right"] for place in rows]
        credits = list(map(read_credit, percents, self.usual_credits(right)))
        # Credits that came with an imported question stand until the teacher changes them.
        if not self.stored or credits != self.stored.key["credits"] or "right" in self.changed_data:
            self.check(right, credits)
        return {"options": options, "shuffle": self.cleaned_data["shuffle"]}, {"credits": credits, "feedback": feedback}


class ChoiceEditor(OptionsEditor):
    about = _("Students pick one option.")
    hint = _("Mark the right one. Empty rows are left out.")
    tick_type = "radio"

    def right_places(self, key: Json) -> list[int]:
        return best_places(key)[:1]

    def usual_credits(self, right: Sequence[bool]) -> list[float]:
        return [float(is_right) for is_right in right]

    def check(self, right: Sequence[bool], credits: Sequence[float]) -> None:
        if credits[right.index(True)] != 1:
            raise forms.ValidationError(_("The right option earns all the points, so leave its credit empty."))


class MultipleEditor(OptionsEditor):
    about = _("Students tick every option that is right.")
    hint = _(
        "Tick the right ones. They share the points, and wrong ticks take points away, so ticking all earns nothing."
    )
    fields_below = ("all_or_nothing", "shuffle")
    tick_type = "checkbox"

    all_or_nothing = forms.BooleanField(label=_("All or nothing: give no part marks"), required=False)

    def right_places(self, key: Json) -> list[int]:
        return rewarded_places(key)

    def usual_credits(self, right: Sequence[bool]) -> list[float]:
        return even_credits(right)

    def initial_from(self, stored: Draft) -> Json:
        return super().initial_from(stored) | {"all_or_nothing": stored.key["all_or_nothing"]}

    def check(self, right: Sequence[bool], credits: Sequence[float]) -> None:
        if all(right):
            raise forms.ValidationError(_("Add a wrong option. Otherwise ticking everything earns all the points."))
        if [credit > 0 for credit in credits] != list(right):
            raise forms.ValidationError(_("Only the ticked options can have credit above 0, and each of them must."))
        if share(abs(sum(credit for credit in credits if credit > 0) - 1)):
            raise forms.ValidationError(_("The credits of the right options must add up to 100, or all be empty."))
        if share(sum(credits)) and not self.cleaned_data["all_or_nothing"]:
            raise forms.ValidationError(
                _("Ticking all would earn points. Leave the wrong credits empty, or make them add up to -100.")
            )

    def build(self) -> tuple[Json, Json]:
        content, key = super().build()
        if self.stored and self.stored.key["all_or_nothing"] and not self.cleaned_data["all_or_nothing"]:
            self.check([credit > 0 for credit in key["credits"]], key["credits"])
        return content, key | {"all_or_nothing": self.cleaned_data["all_or_nothing"]}


class TrueFalseEditor(Editor):
    about = _("Students say whether a statement is true.")

    truth = forms.TypedChoiceField(
        label=_("The statement is"), choices=[(0, _("True")), (1, _("False"))], coerce=int, widget=forms.RadioSelect
    )
    if_true = Markup(label=_("Feedback for “True” (optional)"))
    if_false = Markup(label=_("Feedback for “False” (optional)"))

    def initial_from(self, stored: Draft) -> Json:
        if_true, if_false = stored.key["feedback"]
        return {"truth": best_places(stored.key)[0], "if_true": if_true, "if_false": if_false}

    def build(self) -> tuple[Json, Json]:
        values = self.cleaned_data
        key = self.stored.key if self.stored and "truth" not in self.changed_data else single_key(values["truth"], 2)
        return {}, key | {"feedback": [values["if_true"], values["if_false"]]}
