"""Add a picture or recording to a text that is being edited."""

from collections.abc import Iterable
from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _

from assessment.media_names import CONTENT_TYPES, is_recording, media_name
from assessment.question_types.editors.fields import Markup
from eduadapt.limits import MAX_PICTURE_BYTES, MAX_UPLOAD_BYTES, MEGABYTE
from eduadapt.markup.syntax import HTML_PREFIX

SIZES = {"picture": MAX_PICTURE_BYTES // MEGABYTE, "recording": MAX_UPLOAD_BYTES // MEGABYTE}
LIMITS = _(
    "Pictures: PNG, JPEG, GIF, WebP or SVG, up to %(picture)d MB. "
    "Recordings: MP3, M4A, Ogg, WAV, FLAC, MP4 or WebM, up to %(recording)d MB."
)
# As character references, these cannot end the description or start markup in it.
INERT = {ord(sign): f"&#{ord(sign)};" for sign in "[]\\`*_$<&|"}


class MediaForm(forms.Form):
    prefix = "media"
    use_required_attribute = False

    file = forms.FileField(
        label=_("File"),
        max_length=255,
        widget=forms.FileInput({"accept": ",".join(f".{extension}" for extension in (*CONTENT_TYPES, "jpeg"))}),
        error_messages={"required": _("Choose a file.")},
    )
    description = forms.CharField(
        label=_("What does it show?"),
        max_length=500,
        required=False,
        help_text=_("Read out to students who cannot see it. Do not give the answer away."),
    )
    place = forms.ChoiceField(label=_("Put it at the end of"))

    def __init__(self, data: Any, files: Any, *, beside: Iterable[forms.BoundField], **options: Any) -> None:
        """`beside` are the fields of the form that it stands in."""
        super().__init__(data, files, **options)
        places = [(each.name, each.label) for each in beside if isinstance(each.field, Markup)]
        self.fields["place"].choices = places  # type: ignore[attr-defined]
        self.fields["file"].help_text = LIMITS % SIZES
        if len(places) == 1:
            self.fields["place"].widget, self.fields["place"].initial = forms.HiddenInput(), places[0][0]

    def clean_file(self) -> None:
        file: UploadedFile = self.cleaned_data["file"]
        too_large = _("“%(name)s” is larger than %(limit)d MB.")
        if (file.size or 0) > MAX_UPLOAD_BYTES:
            raise forms.ValidationError(too_large % {"name": file.name, "limit": SIZES["recording"]})
        self.content = file.read()
        name = media_name(self.content)
        if name is None:
            message = _("“%(name)s” is not a picture or recording that every browser can show.")
            raise forms.ValidationError(message % {"name": file.name})
        if not is_recording(name) and len(self.content) > MAX_PICTURE_BYTES:
            raise forms.ValidationError(too_large % {"name": file.name, "limit": SIZES["picture"]})
        self.name = name

    def clean(self) -> None:
        if not self.errors and not is_recording(self.name) and not self.cleaned_data["description"]:
            self.add_error("description", _("Say what the picture shows, and choose its file again."))

    def added_to(self, text: str) -> str:
        words = " ".join(self.cleaned_data["description"].split()) or str(_("Recording"))
        if text.startswith(HTML_PREFIX):
            return text + format_html('<p><img src="media:{}" alt="{}"></p>', self.name, words)
        return f"{text.rstrip()}\n\n![{words.translate(INERT)}](media:{self.name})".lstrip()
