from django import forms
from django.utils.translation import gettext_lazy as _

from eduadapt.courses.forms.uploads import TableUploadForm


class QuestionFileForm(TableUploadForm):
    file = forms.FileField(label=_("File"), max_length=255)
