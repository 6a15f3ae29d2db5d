"""A programme's own settings: its advisers, calendar and grade scale."""

import re
from typing import Any

from django import forms
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from curricula.models import Listing, Programme
from curricula.models.programmes import YEAR
from curricula.queries.programmes import read_rules
from curricula.rules import SCALES, Calendar, GradeScale, RuleBook
from curricula.rules.scales import grade_key
from curricula.transcripts.grades import LARGEST_POINTS
from curricula.transcripts.stored import unpack
from eduadapt.accounts.forms import AS_TYPED
from eduadapt.accounts.models import User
from eduadapt.tables import listed, quoted

MOST_SEASONS, MOST_GRADES = 6, 50
SCALE_NAMES = {
    "letters": _("US letters, A to F (0 to 4 points)"),
    "s_to_e": _("S, A, B, C, D, E (0 to 4 points)"),
    "ten": _("0 to 10"),
    "per_cent": _("Per cent"),
}
GRADE_LINE = re.compile(r"(\S{1,10}?)\s*[=:\s]\s*(\d{1,4}(?:[.,]\d+)?)")


class CalendarField(forms.CharField):
    def __init__(self) -> None:
        super().__init__(
            label=_("Terms of a year"),
            max_length=200,
            initial="Fall, Spring",
            help_text=_("In order. Put one that most students skip in brackets: Fall, Spring, (Summer)."),
        )

    def clean(self, value: Any) -> Calendar:
        typed = [each.strip() for each in re.split("[,;]", super().clean(value)) if each.strip("() \t")]
        names = tuple(" ".join(each.strip("()").split()) for each in typed)
        optional = frozenset(season for season, each in enumerate(typed) if each.startswith("("))
        if not all(names) or not len(optional) < len(set(map(str.casefold, names))) == len(names) <= MOST_SEASONS:
            raise forms.ValidationError(_("Give one to six different terms, and at least one without brackets."))
        return Calendar(names, optional)


class AdviserForm(forms.Form):
    adviser = forms.CharField(
        label=_("Adviser's username"),
        max_length=150,
        widget=forms.TextInput(AS_TYPED),
        help_text=_("Anyone with an account. Make one for a new colleague under People."),
    )

    def clean_adviser(self) -> User:
        username = User.normalize_username(self.cleaned_data["adviser"])
        if adviser := User.objects.filter(username=username, is_active=True).first():
            return adviser
        raise forms.ValidationError(_("No one has that username. Make their account under People first."))


class NewProgrammeForm(AdviserForm):
    title = forms.CharField(label=_("Title"), max_length=200)
    year = forms.IntegerField(
        label=_("First entry year"),
        initial=lambda: timezone.localdate().year,
        validators=YEAR,
        help_text=_("Its rules also hold for students who entered earlier."),
    )
    calendar = CalendarField()
    scale = forms.ChoiceField(label=_("Grade scale"), choices=SCALE_NAMES, help_text=_("Advisers can adjust it."))
    field_order = ["title", "year", "calendar", "scale", "adviser"]

    def rules(self) -> RuleBook:
        given = self.cleaned_data
        terms = 4 * len(given["calendar"].seasons)
        return RuleBook(
            {}, scale=SCALES[given["scale"]], calendar=given["calendar"], terms=terms, entry_year=given["year"]
        )


class SettingsForm(forms.ModelForm):
    calendar = CalendarField()
    preset = forms.ChoiceField(label=_("Grade scale"), choices={"": _("As set below"), **SCALE_NAMES}, required=False)
    named_grades = forms.CharField(
        label=_("Grades and their points"),
        required=False,
        max_length=2000,
        widget=forms.Textarea({"rows": 6}),
        help_text=_("One on each line, such as B+ = 3.3. Leave it empty if grades are numbers."),
    )
    field_order = ["title", "calendar", "preset", "named_grades"]

    class Meta:
        model = Programme
        fields = ["title", "lowest_points", "highest_points", "pass_mark"]

    def __init__(self, data: Any, *, instance: Programme, has_students: bool) -> None:
        seasons = (f"({name})" if name in instance.optional_seasons else name for name in instance.seasons)
        grades = (f"{name} = {points:g}" for name, points in instance.grades)
        super().__init__(
            data, instance=instance, initial={"calendar": ", ".join(seasons), "named_grades": "\n".join(grades)}
        )
        self.has_students = has_students

    def clean_calendar(self) -> Calendar:
        """Terms are stored by their place in the year, so they can be renamed, but not moved from under their users."""
        calendar: Calendar = self.cleaned_data["calendar"]
        old = self.instance.seasons
        is_moved = any(name in old and old.index(name) != season for season, name in enumerate(calendar.seasons))
        if self.has_students and (is_moved or len(calendar.seasons) != len(old)):
            raise forms.ValidationError(_("Transcripts are stored by these terms, so you can only rename them."))
        is_limited = Listing.objects.filter(book__programme=self.instance).exclude(offered=[]).exists()
        if is_limited and (is_moved or len(calendar.seasons) < len(old)):
            raise forms.ValidationError(
                _("Some subjects are offered by these terms. Rename them, or add one at the end.")
            )
        return calendar

    def clean_named_grades(self) -> dict[str, float]:
        grades = {}
        for line in filter(None, map(str.strip, re.split(r"[\n;]|,(?=\s|[^\W\d])", self.cleaned_data["named_grades"]))):
            found = GRADE_LINE.fullmatch(line)
            if not found or not grade_key(found[1]) or grade_key(found[1]) in grades:
                raise forms.ValidationError(_("%s is not a new grade with its points.") % quoted(line))
            grades[grade_key(found[1])] = float(found[2].replace(",", "."))
        if len(grades) > MOST_GRADES:
            raise forms.ValidationError(_("A scale has at most %d grades.") % MOST_GRADES)
        return dict(sorted(grades.items(), key=lambda grade: -grade[1]))

    def clean(self) -> dict[str, Any]:
        given = self.cleaned_data
        if self.errors:
            return given
        scale = SCALES.get(given["preset"]) or GradeScale(
            given["named_grades"], given["lowest_points"], given["highest_points"], given["pass_mark"]
        )
        points = [scale.pass_mark, *scale.grades.values()]
        if (
            not 0 <= scale.lowest <= min(points) <= max(points) <= scale.highest <= LARGEST_POINTS
            or scale.lowest == scale.highest
        ):
            raise forms.ValidationError(
                _("Points rise from the lowest to the highest, within 0 to 1000. The pass and every grade lie between.")
            )
        rules = [rule for book in self.instance.entry_years.all() for rule in read_rules(book).subjects.values()]
        asked = {grade for rule in rules for grade in (rule.minimum, *(need.minimum for need in rule.needs)) if grade}
        if lost := sorted(grade for grade in asked if scale.points_of(grade) is None):
            raise forms.ValidationError(_("The rules ask for grades that this scale lacks: %s.") % listed(lost))
        if grade := self._repriced_grade(scale):
            raise forms.ValidationError(
                _("Transcripts hold %s with its points, so those cannot change.") % quoted(grade)
            )
        self.instance.set_up(given["calendar"], scale)
        return given | {"lowest_points": scale.lowest, "highest_points": scale.highest, "pass_mark": scale.pass_mark}

    def _repriced_grade(self, scale: GradeScale) -> str | None:
        """A stored grade keeps its points, so it would no longer meet a minimum of its own name."""
        changed = {(name, points) for name, points in self.instance.grades if scale.grades.get(name) != points}
        if not changed:
            return None
        stored = self.instance.students.exclude(transcript=None).values_list("transcript__terms", flat=True)
        lines = (line for packed in stored.iterator() for line in unpack(packed))
        return next((line.grade for line in lines if (grade_key(line.grade), line.mark.points) in changed), None)
