from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from assessment.drafts import Draft, Json, SharedText
from assessment.models import Passage
from assessment.models.questions import LONGEST_NAME
from assessment.question_types import QUESTION_TYPES
from assessment.question_types.editors import EDITORS
from assessment.question_types.editors.fields import FaithfulForm, Line, Markup
from assessment.question_types.numbers import number_text
from eduadapt.courses.models import Course, Topic
from eduadapt.markup.syntax import HTML_PREFIX

LEAST_POINTS, MOST_POINTS = 0.01, 1000
MARKUP_HELP = _("You can use Markdown, such as **bold**, and maths, such as $x^2$ or $\\frac{3}{4}$.")


class ResultsForm(forms.Form):
    """Asked when the wording of a question with results changes."""

    results = forms.ChoiceField(
        label=_("What does your change do?"),
        widget=forms.RadioSelect,
        initial="drop",
        choices=[
            ("drop", _("It may change how students answer. Learn from new results only.")),
            ("keep", _("It only corrects a typo. Keep what was learned from the results so far.")),
        ],
    )

    @property
    def keeps(self) -> bool:
        return self.is_valid() and self.cleaned_data["results"] == "keep"


class PassageForm(FaithfulForm):
    title = Line(label=_("Title"), longest=LONGEST_NAME, required=True, help_text=_("Students do not see it."))
    text = Markup(label=_("Text"), rows=10, required=True, help_text=MARKUP_HELP)

    def written(self) -> SharedText:
        return SharedText(self.cleaned_data["title"], self.cleaned_data["text"])


class QuestionForm(FaithfulForm):
    """The fields that every question has, with those of its type in `editor`. With no kind, it has no text."""

    stem = Markup(label=_("Question"), rows=4, required=True, help_text=MARKUP_HELP)
    feedback = Markup(label=_("Feedback (optional)"), rows=2, help_text=_("Shown with the right answer."))
    passage = forms.ModelChoiceField(
        Passage.objects.none(), label=_("Passage or recording that it is about"), required=False, empty_label=_("None")
    )
    name = Line(
        label=_("Short name"),
        longest=LONGEST_NAME,
        required=True,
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

    def __init__(
        self, data: Any, *, course: Course, kind: str, stored: Draft, typed: Json | None = None, more: bool = False
    ) -> None:
        """`typed` refills an unbound form, and `more` asks for further empty rows."""
        super().__init__(data)
        self.kind, self.stored = kind, stored
        topics, passages = course.topics.all(), course.passages.all()
        self.fields["topics"].queryset = topics  # type: ignore[attr-defined]
        self.fields["passage"].queryset = passages  # type: ignore[attr-defined]
        own = stored if stored.kind == kind else None
        self.editor = EDITORS[kind](data, own, typed=typed, more=more) if kind else None
        self.initial = {
            "name": stored.name,
            "points": number_text(stored.points or 1),
            "stem": EDITORS[stored.kind](None, stored).stem_to_edit() if stored.kind else "",
            "feedback": stored.feedback,
            "topics": [topic.pk for topic in topics if topic.name in stored.topics],
            "passage": passages.filter(**vars(stored.passage)).first() if stored.passage else None,
        } | (typed or {})
        if self.editor is None:
            del self.fields["stem"], self.fields["feedback"], self.fields["passage"]
            return
        self.fields["stem"].label = self.editor.stem_label
        # A column of chosen letters has a key to fix before anyone has typed in its question.
        self.fields["stem"].required = bool(stored.stem) or kind != stored.kind
        if stored.stem.startswith(HTML_PREFIX):
            self.fields["stem"].help_text = _("This text is HTML, because it starts with [html]. Maths still works.")
        if not QUESTION_TYPES[kind].is_scored:
            del self.fields["points"]
            if not stored.feedback:
                del self.fields["feedback"]

    def all_fields(self) -> list[forms.BoundField]:
        own = list(self)
        return [*own[:1], *(self.editor or []), *own[1:]]

    def values(self) -> Json:
        return super().values() | (self.editor.values() if self.editor else {})

    def is_valid(self) -> bool:
        return super().is_valid() & (self.editor is None or self.editor.is_valid())

    def clean_points(self) -> float:
        points = float(self.cleaned_data["points"])
        return points if points == self.stored.points else round(points, 2)

    def clean_new_topics(self) -> list[str]:
        names = [name.strip() for name in self.cleaned_data["new_topics"].split(";") if name.strip()]
        if any(len(name) > 80 for name in names):
            raise forms.ValidationError(_("A topic's name can have at most 80 characters."))
        return names

    def clean(self) -> None:
        self.written = ("", self.stored.content, self.stored.key)
        if self.editor and self.editor.is_valid() and "stem" in self.cleaned_data:
            try:
                self.written = self.editor.read_stem(self.cleaned_data["stem"])
            except forms.ValidationError as fault:
                self.add_error("stem", fault)

    def draft(self) -> Draft:
        values, passage = self.cleaned_data, self.cleaned_data.get("passage")
        stem, content, key = self.written
        return Draft(
            name=values["name"],
            points=values.get("points", 0),
            kind=self.kind or self.stored.kind,
            stem=stem,
            content=content,
            key=key,
            feedback=values.get("feedback", ""),
            topics=[topic.name for topic in values["topics"]] + values["new_topics"],
            passage=SharedText(passage.title, passage.text) if passage else None,
        )
