from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from assessment.forms.media import INERT
from assessment.media_names import is_recording, media_name
from assessment.models import Quiz
from eduadapt import limits
from eduadapt.courses.models import Activity
from sequences.models import Study, Trait


class StudyForm(forms.ModelForm):
    class Meta:
        model = Activity
        fields = ["title"]
        help_texts = {"title": _("Students see it, so name the subject, such as “Reading skills”.")}


class UnitForm(forms.Form):
    title = forms.CharField(label=_("Title"), max_length=100)
    text = forms.CharField(
        label=_("Text"),
        required=False,
        max_length=limits.MAX_TEXT_LENGTH,
        widget=forms.Textarea({"rows": 16}),
        help_text=_("Markdown, with maths between $ signs. Write it so that it can come first or last."),
    )
    picture = forms.FileField(
        label=_("Add a picture at the end of the text"),
        required=False,
        widget=forms.FileInput({"accept": ".png,.jpg,.jpeg,.gif,.webp,.svg"}),
    )
    description = forms.CharField(
        label=_("What does the picture show?"),
        max_length=500,
        required=False,
        help_text=_("Read out to students who cannot see it."),
    )
    attachment = forms.FileField(
        label=_("Attach a file"),
        required=False,
        max_length=255,
        help_text=_("Such as a worksheet or a recording, for students to download. It is not printed."),
    )

    def clean_picture(self) -> dict[str, bytes]:
        """Its content by its stored name."""
        for content in self._read("picture", limits.MAX_PICTURE_BYTES).values():
            name = media_name(content)
            if name is None or is_recording(name):
                raise forms.ValidationError(_("Choose a PNG, JPEG, GIF, WebP or SVG picture, or attach the file."))
            return {name: content}
        return {}

    def clean_attachment(self) -> dict[str, bytes]:
        return self._read("attachment", limits.MAX_UPLOAD_BYTES)

    def _read(self, field: str, most: int) -> dict[str, bytes]:
        file = self.cleaned_data[field]
        if file and file.size > most:
            raise forms.ValidationError(_("The file is larger than %(limit)d MB.") % {"limit": most // limits.MEGABYTE})
        return {file.name: file.read()} if file else {}

    def clean(self) -> None:
        if self.errors:
            return
        data = self.cleaned_data
        for name in data["picture"]:
            words = " ".join(data["description"].split()).translate(INERT)
            data["text"] = f"{data['text']}\n\n![{words}](media:{name})".lstrip()
            if not words:
                self.add_error("description", _("Say what the picture shows, and choose its file again."))
            elif len(data["text"]) > limits.MAX_TEXT_LENGTH:
                self.add_error("text", _("Shorten the text, to make room for the picture."))


class MeasuresForm(forms.Form):
    questionnaire = forms.ModelChoiceField(
        Activity.objects.none(),
        label=_("Questionnaire"),
        required=False,
        empty_label=_("None"),
        help_text=_("Students fill it in first. An anonymous one cannot be used."),
    )
    pretest = forms.ModelChoiceField(Activity.objects.none(), label=_("Pretest"), required=False)
    posttest = forms.ModelChoiceField(
        Activity.objects.none(),
        label=_("Posttest"),
        required=False,
        help_text=_("It opens to each student after their last unit. Both run in full, once, and hide answers."),
    )
    traits = forms.ModelMultipleChoiceField(Trait.objects.none(), required=False)

    def __init__(self, data: Any, *, study: Study) -> None:
        initial = {name: getattr(study, f"{name}_id") for name in ("questionnaire", "pretest", "posttest")}
        super().__init__(data, initial=initial)
        course = study.activity.course
        activities = course.activities.order_by("title")
        fields: dict[str, Any] = self.fields
        fields["questionnaire"].queryset = activities.filter(questionnaire__is_anonymous=False)
        if not study.has_measures and not study.questionnaire_id:
            # Traits start ticked, and would stay unknown without the questionnaire that they come from.
            sources = fields["questionnaire"].queryset.filter(pk__in=course.traits.values("source"))
            self.initial["questionnaire"] = sources.order_by("created_at").last()
        fields["traits"].queryset = course.traits.all()
        for name in ("pretest", "posttest"):
            # Practice shows the answers as it goes, so it measures nothing.
            fields[name].queryset = activities.filter(quiz__purpose__in=[Quiz.Purpose.CHECK, Quiz.Purpose.EXAM])
            fields[name].empty_label = _("Scores that I will import")


class ColumnForm(forms.Form):
    column = forms.TypedChoiceField(label=_("Column"), coerce=int)
    out_of = forms.FloatField(label=_("Out of"), min_value=0.01, help_text=_("The test's highest possible score."))

    def __init__(self, data: Any, *, columns: dict[int, str], initial: dict[str, Any]) -> None:
        super().__init__(data, initial=initial)
        self.fields["column"].choices = [("", _("Choose one")), *columns.items()]  # type: ignore[attr-defined]
