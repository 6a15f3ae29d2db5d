from dataclasses import replace
from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy as _

from eduadapt import limits
from feedback.forms.library import TaggedForm
from feedback.queries.batches import explain
from feedback.texts.addresses import clean_address
from feedback.texts.plain import TITLE_LENGTH, from_plain
from feedback.texts.problems import UnreadableError


class AddressField(forms.CharField):
    def clean(self, value: Any) -> str:
        typed = super().clean(value)
        try:
            return clean_address(typed) if typed else ""
        except UnreadableError as error:
            raise forms.ValidationError(explain(error.problem)) from error


class ManyFilesInput(forms.FileInput):
    allow_multiple_selected = True


class FilesForm(TaggedForm):
    files = forms.Field(  # type: ignore[assignment]
        label=_("Files"),
        widget=ManyFilesInput,
        help_text=format_lazy(
            _(
                "PDF, Word, text, Markdown or HTML; JSON Lines; or your browser's exported bookmarks. "
                "Put more than {most} files in a ZIP."
            ),
            most=limits.MAX_FORM_FILES,
        ),
    )

    def clean_files(self) -> list[UploadedFile]:
        files: list[UploadedFile] = self.cleaned_data["files"]
        if sum(file.size or 0 for file in files) > limits.MAX_UPLOAD_BYTES:
            message = _("Add at most %(limit)d MB at a time.")
            raise forms.ValidationError(message % {"limit": limits.MAX_UPLOAD_BYTES // limits.MEGABYTE})
        return files


class LinksForm(TaggedForm):
    links = forms.CharField(label=_("Links"), widget=forms.Textarea({"rows": 3}), help_text=_("One on each line."))

    def clean_links(self) -> list[str]:
        links = [line.strip() for line in self.cleaned_data["links"].splitlines() if line.strip()]
        if len(links) > limits.MAX_BATCH_LINKS:
            raise forms.ValidationError(_("Add at most %(limit)d links at a time.") % {"limit": limits.MAX_BATCH_LINKS})
        return links


class PasteForm(TaggedForm):
    title = forms.CharField(label=_("Title (optional)"), max_length=TITLE_LENGTH, required=False)
    text = forms.CharField(label=_("Text"), widget=forms.Textarea({"rows": 8}))
    address = AddressField(label=_("Link to where it is from (optional)"), required=False)

    def clean(self) -> None:
        if not self.errors:
            typed = self.cleaned_data
            try:
                text = from_plain(typed["text"], title=typed["title"])
            except UnreadableError as error:
                self.add_error("text", explain(error.problem))
            else:
                self.pasted = replace(text, tags=typed["tags"], address=typed["address"])


class PageForm(forms.Form):
    address = AddressField(label=_("Link to the page"))
