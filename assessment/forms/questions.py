from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from assessment.drafts import Draft
from assessment.models.questions import LONGEST_NAME
from assessment.question_types.editors import EDITORS, Editor
from eduadapt.courses.models import Course, Topic
from eduadapt.limits import MAX_TEXT_LENGTH

LEAST_POINTS, MOST_POINTS = 0.01, 1000


class QuestionForm(forms.Form):
    """The fields that every question has, with those of its type in `editor`. With no kind, it has no text."""

    stem = forms.CharField(
        label=_("Question"),
        max_length=MAX_TEXT_LENGTH,
        widget=forms.Textarea(attrs={"rows": 4}),
        help_text=_("You can use Markdown, such as **bold**, and maths, such as $x^2$ or $\\frac{3}{4}$."),
    )
    feedback = forms.CharField(
        label=_("Feedback (optional)"),
        max_length=MAX_TEXT_LENGTH,
        required=False,
        widget=forms.Textarea(attrs={"rows": 2}),
        help_text=_("Shown with the right answer, after the quiz."),
    )
    name = forms.CharField(
        label=_("Short name"),
        max_length=LONGEST_NAME,
        help_text=_("Heads its column in results. Students do not see it."),
    )
    points = forms.FloatField(label=_("Points"), min_value=LEAST_POINTS, max_value=MOST_POINTS, initial=1)
    topics = forms.ModelMultipleChoiceField(
        Topic.objects.none(), label=_("Topics"), required=False, widget=forms.CheckboxSelectMultiple
    )
    new_topics = forms.CharField(
        label=_("New topics"),
        required=False,
        max_length=400,
        help_text=_("Separate several with semicolons. Reports tell you which topics to teach again."),
    )
    results = forms.ChoiceField(
        label=_("This question has results. What does your change do?"),
        required=False,
        widget=forms.RadioSelect,
        choices=[
            ("keep", _("It only corrects the wording, and the question is as hard as before. Keep its results.")),
            ("drop", _("It changes the question or its right answer. Learn it again from new results.")),
        ],
    )

    def __init__(self, data: Any, *, course: Course, kind: str, initial: dict[str, Any]) -> None:
        super().__init__(data, initial=initial)
        self.kind = kind
        self.fields["topics"].queryset = course.topics.all()  # type: ignore[attr-defined]
        self.editor: Editor | None = EDITORS[kind](data, initial=initial) if kind else None
        if not kind:
            del self.fields["stem"], self.fields["feedback"]

    def is_valid(self) -> bool:
        return super().is_valid() & (self.editor is None or self.editor.is_valid())

    def clean_points(self) -> float:
        return round(float(self.cleaned_data["points"]), 2)

    def clean_new_topics(self) -> list[str]:
        names = [name.strip() for name in self.cleaned_data["new_topics"].split(";") if name.strip()]
        if any(len(name) > 80 for name in names):
            raise forms.ValidationError(_("A topic's name can have at most 80 characters."))
        return names

    def draft(self) -> Draft:
        values = self.cleaned_data
        content, key = self.editor.content_and_key() if self.editor else ({}, {})
        return Draft(
            name=values["name"],
            points=values["points"],
            kind=self.kind,
            # Browsers send CRLF, which would make an untouched question look changed.
            stem=values.get("stem", "").replace("\r\n", "\n"),
            content=content,
            key=key,
            feedback=values.get("feedback", "").replace("\r\n", "\n"),
            topics=[topic.name for topic in values["topics"]] + values["new_topics"],
        )
