from typing import Any
from uuid import uuid4, uuid5

from django import forms
from django.utils.formats import date_format
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from eduadapt.courses.forms.courses import date_input
from eduadapt.courses.models import Course


class CopyForm(forms.ModelForm):
    """Its instance is the new course, which has the same id whenever the same page is sent with the same answers."""

    page = forms.UUIDField(initial=uuid4, widget=forms.HiddenInput)
    with_groups = forms.BooleanField(label=_("Keep the groups' names"), required=False, initial=True)
    with_teachers = forms.BooleanField(label=_("Keep the co-teachers"), required=False, initial=True)
    assigned = forms.BooleanField(label=_("Assign the work as it was, on the same days of the term"), required=False)

    class Meta:
        model = Course
        fields = ["title", "starts_on", "ends_on"]
        widgets = {"starts_on": date_input(), "ends_on": date_input()}
        labels = {"title": _("New title"), "ends_on": _("Term ends (optional)")}

    def __init__(self, *args: Any, source: Course, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.source, self.initial = source, {"title": source.title}
        self.fields["starts_on"].required = True
        if not source.groups.exists():
            del self.fields["with_groups"]
        if source.teachers.count() < 2:
            del self.fields["with_teachers"]
        if source.starts_on:
            hint = gettext("This course began on %(day)s. Start on the same weekday to keep work on its weekdays.")
            self.fields["starts_on"].help_text = hint % {"day": date_format(source.starts_on, "l j F Y")}
            self.fields["assigned"].help_text = _("Otherwise it arrives as drafts, for you to assign as you go.")
        else:
            self.fields["assigned"].disabled = True
            self.fields["assigned"].help_text = _("To move its dates, first give this course a start under Settings.")

    def clean_starts_on(self) -> Any:
        day = self.cleaned_data["starts_on"]
        if not 2000 <= day.year < 2200:
            raise forms.ValidationError(_("Check the year of %(date)s."), params={"date": day.isoformat()})
        return day

    def clean(self) -> None:
        super().clean()
        if not self.errors:
            self.instance.pk = uuid5(self.source.pk, repr(self.cleaned_data))

    @property
    def options(self) -> dict[str, bool]:
        return {name: self.cleaned_data.get(name, False) for name in ("with_groups", "with_teachers", "assigned")}
