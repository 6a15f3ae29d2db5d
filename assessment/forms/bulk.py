"""What each action on several questions needs to know."""

from typing import TYPE_CHECKING, Any

from django import forms
from django.utils.translation import gettext_lazy as _

from assessment.forms.questions import LEAST_POINTS, MOST_POINTS
from assessment.models import Quiz
from eduadapt.courses.models import Course

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

ACTIONS: dict[str, "StrOrPromise"] = {
    "quiz": _("Add to a quiz"),
    "add_topic": _("Add a topic"),
    "remove_topic": _("Remove a topic"),
    "points": _("Set the points"),
    "passage": _("Share a passage"),
    "copy": _("Copy to another course"),
    "export": _("Export"),
    "delete": _("Delete"),
}


def _fields(action: str, course: Course, teacher_id: int | None) -> dict[str, forms.Field]:
    match action:
        case "quiz":
            quizzes = Quiz.objects.filter(activity__course=course).select_related("activity")
            return {
                "quiz": forms.ModelChoiceField(quizzes.order_by("-activity__created_at"), label=_("Quiz")),
                "on_trial": forms.BooleanField(
                    label=_("On trial"),
                    required=False,
                    help_text=_("Some students get them, and they do not count until you say so. Essays always count."),
                ),
            }
        case "add_topic":
            topic = forms.CharField(label=_("Topic"), max_length=80, help_text=_("One of the course's, or a new one."))
            topic.widget.attrs |= {"list": "topic-names", "autocomplete": "off"}
            return {"name": topic}
        case "remove_topic":
            return {"topic": forms.ModelChoiceField(course.topics.all(), label=_("Topic"))}
        case "points":
            return {"points": forms.FloatField(label=_("Points"), min_value=LEAST_POINTS, max_value=MOST_POINTS)}
        case "passage":
            return {
                "passage": forms.ModelChoiceField(course.passages.all(), label=_("Passage"), required=False),
                "keep_results": forms.BooleanField(
                    label=_("Students already had this passage. Keep what was learned from their results."),
                    required=False,
                ),
            }
        case "copy":
            others = Course.objects.filter(teachers=teacher_id or -1).exclude(pk=course.pk)
            note = _("Topics, passages, pictures and what was learned from results come along.")
            return {"target": forms.ModelChoiceField(others, label=_("Course"), help_text=note)}
        case "export":
            formats = [
                ("moodle", _("Moodle XML, which holds everything, pictures and recordings too")),
                ("gift", _("GIFT, plain text that holds less")),
            ]
            return {
                "format": forms.ChoiceField(
                    choices=formats, label=_("Format"), initial="moodle", widget=forms.RadioSelect
                )
            }
    return {}


class BulkForm(forms.Form):
    def __init__(self, data: Any, *, action: str, course: Course, teacher_id: int | None) -> None:
        super().__init__(data)
        self.fields.update(_fields(action, course, teacher_id))
        self.lists = [field for field in self.fields.values() if isinstance(field, forms.ModelChoiceField)]
        for field in self.lists:
            field.empty_label = _("Choose…") if field.required else _("None")

    def has_nothing_to_choose(self) -> bool:
        return any(field.queryset is not None and not field.queryset.exists() for field in self.lists)
