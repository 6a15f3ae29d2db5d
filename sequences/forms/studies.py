from django import forms
from django.utils.translation import gettext_lazy as _

from eduadapt.courses.models import Activity


class StudyForm(forms.ModelForm):
    class Meta:
        model = Activity
        fields = ["title"]
        help_texts = {"title": _("Students see it, so name the subject, such as “Reading skills”.")}
