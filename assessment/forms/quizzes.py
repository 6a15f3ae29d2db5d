from datetime import datetime
from typing import Any, cast

from django import forms
from django.core.validators import MaxValueValidator, MinValueValidator
from django.utils.translation import gettext_lazy as _

from assessment.forms.questions import LEAST_POINTS, MOST_POINTS
from assessment.models import Quiz, QuizVersion
from assessment.queries.arrangement import free_to_draw
from assessment.queries.sheets import Sheet
from assessment.services.quizzes import SUITED_TO, Bands
from assessment.wording import points
from eduadapt.courses.forms.courses import YEARS
from eduadapt.courses.models import Course, Topic

MOST_BANDS = 7
MOST_MINUTES, MOST_ATTEMPTS = 24 * 60, 100


def moment_input() -> forms.DateTimeInput:
    return forms.DateTimeInput({"type": "datetime-local"}, format="%Y-%m-%dT%H:%M")


def check_times(form: forms.BaseForm, opens_at: datetime | None, closes_at: datetime | None) -> None:
    odd = [name for name, at in (("opens_at", opens_at), ("closes_at", closes_at)) if at and at.year not in YEARS]
    for name in odd:
        form.add_error(name, _("Give a year from %(first)d to %(last)d.") % {"first": YEARS[0], "last": YEARS[-1]})
    if not odd and opens_at and closes_at and closes_at <= opens_at:
        form.add_error("closes_at", _("The quiz would close before it opens."))


def limit(field: forms.Field, least: int, most: int) -> None:
    field.validators += [MinValueValidator(least), MaxValueValidator(most)]
    field.widget.attrs |= {"min": least, "max": most}


class NewQuizForm(forms.ModelForm):
    title = forms.CharField(label=_("Title"), max_length=150)

    field_order = ["title"]

    class Meta:
        model = Quiz
        fields = ["purpose", "is_homework", "mode", "pilot_group"]
        widgets: dict[str, Any] = {"purpose": forms.RadioSelect, "mode": forms.RadioSelect}
        labels = {"mode": _("How should it run?"), "pilot_group": _("First group")}
        help_texts = {
            "purpose": _("An exam starts as a full test, and keeps its answers hidden until you open them."),
            "mode": _(
                "An adaptive quiz gives an estimate. Choose a full test for anything that counts towards a grade."
            ),
            "is_homework": _("Progress then counts it as done, late or missed, once it is due."),
            "pilot_group": _("Only for “first group in full”. The quiz learns from this group's results."),
        }

    def __init__(self, *args: Any, course: Course, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        groups = cast(forms.ModelChoiceField, self.fields["pilot_group"])
        groups.queryset, groups.empty_label = course.groups.all(), _("Choose a group")

    def clean(self) -> dict[str, Any]:
        if "purpose" in self.changed_data or self.instance._state.adding:
            # What suits the new purpose applies, unless the teacher has just set it otherwise.
            suited = SUITED_TO.get(self.cleaned_data.get("purpose", ""), {}).items()
            self.cleaned_data |= {name: value for name, value in suited if name not in self.changed_data}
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
        fields = [
            *NewQuizForm.Meta.fields,
            "stage",
            *("opens_at", "closes_at", "time_limit", "attempts_allowed", "counted", "access_code", "plays_allowed"),
            *("shuffles_questions", "shuffles_options", "shows_answers"),
            *("allows_exact", "covers_topics", "skips_allowed", "check_percent", "trial_percent"),
        ]
        widgets = NewQuizForm.Meta.widgets | {"opens_at": moment_input(), "closes_at": moment_input()}
        help_texts = NewQuizForm.Meta.help_texts | {
            "purpose": _("Changing to an exam makes it a full test, and hides the answers."),
            "stage": _("Portraits show these tests by name. A pretest stays out of mean scores and topics."),
            "attempts_allowed": _("Empty means no limit."),
            "access_code": _("Students type it to start."),
            "plays_allowed": _("Only an exam limits them."),
            "allows_exact": _("Only until they have seen the answers."),
            "shows_answers": _("Leave this off until everyone has finished, if answers might be passed on."),
            "skips_allowed": _("The question comes back before the end. An exam allows none."),
            "check_percent": _("Picked at random. The Model page then shows the real agreement."),
            "trial_percent": _("Each gets at most two. They do not count."),
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for name, least, most in (
            *(("time_limit", 1, MOST_MINUTES), ("attempts_allowed", 1, MOST_ATTEMPTS), ("plays_allowed", 1, 20)),
            *(("skips_allowed", 0, 5), ("check_percent", 0, 100), ("trial_percent", 0, 100)),
        ):
            limit(self.fields[name], least, most)

    def clean(self) -> dict[str, Any]:
        values = super().clean()
        if "purpose" in self.changed_data and self.initial["purpose"] == Quiz.Purpose.PRACTICE:
            # Limitless attempts were for practice.
            values["attempts_allowed"] = values.get("attempts_allowed") or 1
        check_times(self, values.get("opens_at"), values.get("closes_at"))
        return values


class DrawForm(forms.Form):
    topic = forms.ModelChoiceField(Topic.objects.none(), label=_("Topic"), empty_label=_("Choose a topic"))
    count = forms.IntegerField(label=_("Questions for each student"), min_value=1, max_value=100, initial=1)
    points = forms.FloatField(label=_("Points for each"), min_value=LEAST_POINTS, max_value=MOST_POINTS, initial=1)

    def __init__(self, data: Any, *, quiz: Quiz) -> None:
        super().__init__(data)
        self.quiz = quiz
        cast(forms.ModelChoiceField, self.fields["topic"]).queryset = quiz.activity.course.topics.all()

    def clean(self) -> None:
        if (
            not self.errors
            and (free := free_to_draw(self.quiz, self.cleaned_data["topic"])) < self.cleaned_data["count"]
        ):
            message = _("Questions of this topic that the quiz does not ask already: %(count)d.")
            self.add_error("count", message % {"count": free})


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
