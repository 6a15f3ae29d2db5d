from itertools import starmap
from typing import Any
from uuid import UUID

from django import forms
from django.forms.utils import flatatt
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext_lazy as _

from assessment.forms.quizzes import MOST_ATTEMPTS, MOST_MINUTES, check_times, moment_input
from assessment.models import Quiz
from eduadapt.courses.models import Enrolment

TERMS = ("extra_minutes", "opens_at", "closes_at", "attempts_allowed")


class LongSelect(forms.Select):
    """Drawn without Django's template for each option, which a course of thousands would wait for."""

    def render(self, name: str, value: Any, attrs: dict[str, Any] | None = None, renderer: Any = None) -> SafeString:
        def options(choices: Any) -> SafeString:
            return mark_safe("".join(starmap(entry, choices)))

        def entry(key: object, label: Any) -> str:
            if isinstance(label, list | tuple):
                return format_html('<optgroup label="{}">{}</optgroup>', key, options(label))
            return format_html('<option value="{}"{}>{}</option>', key, " selected" * (str(key) == value), label)

        attributes = flatatt(self.build_attrs(self.attrs, attrs))
        return format_html('<select name="{}"{}>{}</select>', name, attributes, options(self.choices))


class AllowanceForm(forms.Form):
    who = forms.ChoiceField(label=_("For"), widget=LongSelect)
    extra_minutes = forms.IntegerField(
        label=_("Extra minutes"),
        required=False,
        min_value=0,
        max_value=MOST_MINUTES,
        help_text=_("Added to the time limit and to the closing time, also in an attempt that is under way."),
    )
    opens_at = forms.DateTimeField(label=_("Opens"), required=False, widget=moment_input())
    closes_at = forms.DateTimeField(label=_("Closes"), required=False, widget=moment_input())
    attempts_allowed = forms.IntegerField(
        label=_("Attempts in all"), required=False, min_value=1, max_value=MOST_ATTEMPTS
    )

    def __init__(self, data: Any, *, quiz: Quiz, who: str) -> None:
        self.quiz, course = quiz, quiz.activity.course
        present = [each for each in quiz.allowances.all() if str(each.learner_id or each.group_id) == who]
        super().__init__(data, initial={"who": who} | {name: getattr(each, name) for each in present for name in TERMS})
        students = course.enrolments.filter(status=Enrolment.Status.ACTIVE).order_by("learner__name")
        self.fields["who"].choices = [  # type: ignore[attr-defined]
            ("", _("Choose a group or a student")),
            (_("Groups"), list(course.groups.values_list("pk", "name"))),
            (_("Students"), list(students.values_list("learner", "learner__name"))),
        ]

    def clean(self) -> None:
        values, quiz = self.cleaned_data, self.quiz
        if not self.errors and all(values[name] is None for name in TERMS):
            raise forms.ValidationError(_("Fill in what is different for them."))
        check_times(self, values.get("opens_at") or quiz.opens_at, values.get("closes_at") or quiz.closes_at)

    def chosen(self) -> dict[str, Any]:
        who = self.cleaned_data["who"]
        target = (
            {"group_id": int(who), "learner_id": None}
            if who.isdecimal()
            else {"group_id": None, "learner_id": UUID(who)}
        )
        return target | {name: self.cleaned_data[name] for name in TERMS}


class ReopenForm(forms.Form):
    minutes = forms.IntegerField(required=False, min_value=1, max_value=MOST_MINUTES)
