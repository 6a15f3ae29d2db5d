import re
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from eduadapt.accounts.forms import AS_TYPED
from eduadapt.accounts.models import User
from eduadapt.courses.models import Course, Group, Topic
from eduadapt.courses.models.courses import time_zones
from eduadapt.courses.names import key, tidy

# A half-typed year is a valid date, and PostgreSQL would store a moment that Python cannot read back.
YEARS = range(2000, 2200)


def date_input(**attributes: str) -> forms.DateInput:
    return forms.DateInput({"type": "date", **attributes}, format="%Y-%m-%d")


class CourseForm(forms.ModelForm):
    time_zone = forms.ChoiceField(
        label=_("Time zone"),
        choices=lambda: [(zone, zone.replace("_", " ")) for zone in time_zones()],
        help_text=_("Due dates are set and shown in this zone."),
    )

    class Meta:
        model = Course
        fields = ["title", "starts_on", "ends_on", "time_zone"]
        widgets = {"starts_on": date_input(), "ends_on": date_input()}
        labels = {"starts_on": _("Term starts (optional)"), "ends_on": _("Term ends (optional)")}


class NewCourseForm(CourseForm):
    groups = forms.CharField(
        label=_("Groups (optional)"),
        required=False,
        max_length=1000,
        help_text=_("Classes or sections that take this course, with commas between them: 8A, 8B."),
    )
    field_order = ["title", "groups"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if not self.is_bound:
            self.fields["time_zone"].widget.attrs["data-browser-zone"] = True

    def clean_groups(self) -> list[str]:
        return re.split("[,;]", self.cleaned_data["groups"])


class CoTeacherForm(forms.Form):
    teacher = forms.CharField(label=_("Colleague's username"), max_length=150, widget=forms.TextInput(AS_TYPED))

    def clean_teacher(self) -> User:
        username = User.normalize_username(self.cleaned_data["teacher"])
        teacher = User.objects.filter(username=username, is_teacher=True, is_active=True).first()
        if teacher is None:
            raise forms.ValidationError(_("No teacher has that username. An administrator makes teachers' accounts."))
        return teacher


class NamedForm(forms.ModelForm):
    """For a group or a topic. The instance must have its course."""

    def clean_name(self) -> str:
        name = tidy(self.cleaned_data["name"])
        others = type(self.instance).objects.filter(course=self.instance.course_id).exclude(pk=self.instance.pk)
        if key(name) in map(key, others.values_list("name", flat=True)):
            raise forms.ValidationError(_("The course already has one of that name."))
        return name


class GroupForm(NamedForm):
    class Meta:
        model = Group
        fields = ["name"]


class TopicForm(NamedForm):
    class Meta:
        model = Topic
        fields = ["name", "target"]
        help_texts = {"target": ""}
