from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.utils.translation import gettext_lazy as _

from eduadapt import limits


class TableUploadForm(forms.Form):
    file = forms.FileField(
        label=_("File"),
        max_length=255,
        widget=forms.FileInput({"accept": ".csv,.tsv,.txt,.xlsx,.xls,.ods"}),
        help_text=_("A spreadsheet or CSV file."),
    )

    def most_bytes(self) -> int:
        return limits.MAX_UPLOAD_BYTES

    def clean_file(self) -> UploadedFile:
        file: UploadedFile = self.cleaned_data["file"]
        if (file.size or 0) > self.most_bytes():
            message = _("The file is larger than %(limit)d MB. Split it into smaller files.")
            raise forms.ValidationError(message, params={"limit": self.most_bytes() // limits.MEGABYTE})
        return file


class RosterUploadForm(TableUploadForm):
    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        self.fields["file"].widget.attrs["accept"] += ",.zip"
        self.fields["file"].help_text = _("A spreadsheet, a Canvas gradebook, or OneRoster's users.csv or whole zip.")
