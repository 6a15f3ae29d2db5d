from collections.abc import Sequence
from typing import Any, cast

from django import forms
from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _

from eduadapt.courses.models import Course, Group
from sequences.experiments import Findings
from sequences.models import PublishedRule

Method = PublishedRule.Method


def choice_of(method: str, handouts: Sequence[str]) -> str:
    return f"{method}:{','.join(handouts)}"


class RuleForm(forms.Form):
    choice = forms.ChoiceField(
        label=_("Method and handouts"),
        help_text=_("Fewer handouts are less to print and to teach. Those left out are no longer tested."),
        error_messages={"invalid_choice": _("New results have changed the sets on offer. Choose again.")},
    )
    explores = forms.BooleanField(
        label=_("Keep exploring"),
        required=False,
        initial=True,
        help_text=_(
            "Each student most likely gets the handout that looks best for them, and sometimes another. So their "
            "results test the rule, and it improves by itself. Without this the rule is fixed, and learns nothing."
        ),
    )

    def __init__(self, *args: Any, findings: Findings, published: PublishedRule | None, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        everything = findings.evidence.rule.handouts
        sets = {choice_of(Method.EVIDENCE, everything): str(_("Evidence: all handouts (recommended)"))}
        for best in findings.evidence.best_sets:
            words = {"codes": ", ".join(best.handouts), "points": best.given_up}
            label = _("Evidence: %(codes)s (gives up %(points).1f points)") % words
            sets.setdefault(choice_of(Method.EVIDENCE, best.handouts), label)
        for cover in findings.gain_ratio.covers.sets if findings.gain_ratio else []:
            sets[choice_of(Method.GAIN_RATIO, cover)] = f"{Method.GAIN_RATIO.label}: {', '.join(cover)}"
        if published:
            current = choice_of(published.method, published.handouts)
            self.initial = {"choice": current, "explores": published.explores} | dict(self.initial)
            if published.method == Method.EVIDENCE or findings.gain_ratio:
                sets.setdefault(current, str(published))
        cast(forms.ChoiceField, self.fields["choice"]).choices = list(sets.items())

    def chosen(self) -> tuple[str, list[str]]:
        method, codes = self.cleaned_data["choice"].split(":")
        return method, codes.split(",")


class LaterGroupsForm(forms.Form):
    groups = forms.ModelMultipleChoiceField(Group.objects.none())

    def __init__(self, *args: Any, groups: QuerySet[Group], **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        cast(forms.ModelMultipleChoiceField, self.fields["groups"]).queryset = groups


class LaterCourseForm(forms.Form):
    course = forms.ModelChoiceField(Course.objects.none())

    def __init__(self, *args: Any, courses: QuerySet[Course], **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        cast(forms.ModelChoiceField, self.fields["course"]).queryset = courses
