from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from assessment.models import Quiz, QuizVersion
from assessment.queries.sheets import Sheet
from assessment.services.quizzes import Bands
from assessment.wording import points
from eduadapt.courses.models import Course

MOST_BANDS = 7


class NewQuizForm(forms.ModelForm):
    title = forms.CharField(label=_("Title"), max_length=150)

    field_order = ["title"]

    class Meta:
        model = Quiz
        fields = ["mode", "pilot_group"]
        widgets = {"mode": forms.RadioSelect}
        labels = {"mode": _("How should it run?"), "pilot_group": _("First group")}
        help_texts = {
            "mode": _(
                "An adaptive quiz gives an estimate. Choose a full test for anything that counts towards a grade."
            ),
            "pilot_group": _("Only for “first group in full”. The quiz learns from this group's results."),
        }

    def __init__(self, *args: Any, course: Course, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["pilot_group"].queryset = course.groups.all()  # type: ignore[attr-defined]

    def clean(self) -> dict[str, Any]:
        if self.cleaned_data.get("mode") != Quiz.Mode.PILOT_FIRST:
            self.cleaned_data["pilot_group"] = None
        elif not self.cleaned_data.get("pilot_group"):
            self.add_error("pilot_group", _("Choose the group that goes first. You make groups on the Students page."))
        return self.cleaned_data


class SettingsForm(NewQuizForm):
    agreement_percent = forms.IntegerField(
        label=_("Agreement with the full test (%)"),
        min_value=70,
        max_value=99,
        help_text=_(
            "Of 100 students, how many should get the same band as on the full test. More needs more questions."
        ),
    )

    class Meta(NewQuizForm.Meta):
        fields = [*NewQuizForm.Meta.fields, "allows_exact", "shows_answers"]
        help_texts = NewQuizForm.Meta.help_texts | {
            "allows_exact": _("Only until they have seen the answers."),
            "shows_answers": _("Leave this off until everyone has finished, if answers might be passed on."),
        }


class BandsForm(forms.Form):
    unit = forms.ChoiceField(label=_("Cut scores are in"), choices=QuizVersion.Unit.choices)

    def __init__(self, data: Any, *, sheet: Sheet) -> None:
        super().__init__(data, initial={"unit": sheet.version.unit})
        self.sheet = sheet
        for row in range(MOST_BANDS):
            self.fields[f"band_{row}"] = forms.CharField(required=False, max_length=60)
            if row:
                self.fields[f"cut_{row}"] = forms.FloatField(required=False)
        self.initial.update({f"band_{row}": name for row, name in enumerate(sheet.version.bands)})
        self.initial.update({f"cut_{row}": f"{cut:g}" for row, cut in enumerate(sheet.version.cuts, start=1)})

    def rows(self) -> list[tuple[forms.BoundField, forms.BoundField | None]]:
        return [(self[f"band_{row}"], self[f"cut_{row}"] if row else None) for row in range(MOST_BANDS)]

    def clean(self) -> None:
        if self.errors:
            raise forms.ValidationError(_("Each band needs a short name, and a number as its cut score."))
        values = self.cleaned_data
        rows = [(values[f"band_{row}"], values[f"cut_{row}"]) for row in range(1, MOST_BANDS)]
        rows = [(name, cut) for name, cut in rows if name or cut is not None]
        if not (values["band_0"] and rows) or any(not name or cut is None for name, cut in rows):
            raise forms.ValidationError(_("Give at least two bands, each with a name and its cut score."))
        rows.sort(key=lambda row: row[1])
        names, cuts = [values["band_0"], *(name for name, _cut in rows)], [cut for _name, cut in rows]
        if len({name.casefold() for name in names}) < len(names) or len(set(cuts)) < len(cuts):
            raise forms.ValidationError(_("Two bands have the same name or the same cut score."))
        most = 100 if values["unit"] == QuizVersion.Unit.PERCENT else self.sheet.total
        if cuts[0] <= 0:
            raise forms.ValidationError(_("A cut score must be above 0."))
        if most and cuts[-1] > most:
            raise forms.ValidationError(_("No one could reach a cut score above %(most)s.") % {"most": points(most)})
        self.bands = Bands(names, cuts, values["unit"])
