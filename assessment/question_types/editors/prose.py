"""The editors of essays and descriptions."""

from django import forms
from django.utils.translation import gettext_lazy as _

from assessment.drafts import Draft, Json
from assessment.question_types.editors.base import Column, Editor, RowsEditor
from assessment.question_types.editors.fields import Markup, read_number
from assessment.question_types.numbers import number_text


class EssayEditor(RowsEditor):
    about = _("Students write freely, and you mark it. A quiz with an essay always runs as a full test.")
    columns = (Column("criterion", _("Criterion %(number)d")), Column("worth", _("Worth of %(number)d")))
    least_rows = 2
    legend = _("Rubric (optional)")
    hint = _(
        "You give a mark for each criterion, such as “Argument”, worth 3. Their sum is scaled to the points below."
    )
    fields_below = ("notes",)

    notes = Markup(label=_("Notes for the marker (optional)"), help_text=_("Students never see these."), rows=2)

    def initial_from(self, stored: Draft) -> Json:
        rubric = ((line["criterion"], number_text(line["points"])) for line in stored.key["rubric"])
        return self.cells(rubric) | {"notes": stored.key["notes"]}

    def build(self) -> tuple[Json, Json]:
        rows = self.filled_rows().values()
        rubric: list[Json] = [{"criterion": name, "points": read_number(worth or "0")} for name, worth in rows]
        if not all(line["criterion"] and 0 < line["points"] <= 1000 for line in rubric):
            raise forms.ValidationError(_("Give each criterion a name, and a worth above 0 and at most 1000."))
        return {}, {"rubric": rubric, "notes": self.cleaned_data["notes"]}


class DescriptionEditor(Editor):
    about = _("Instructions or a heading, shown above the next question. It asks nothing and has no points.")
    stem_label = _("Text")
