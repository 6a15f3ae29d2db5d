from typing import Any

from django import forms
from django.utils.html import escape
from django.utils.translation import gettext_lazy as _

from assessment.models import Mark
from assessment.queries.items import Item
from assessment.wording import points


class MarkForm(forms.Form):
    """Points for each line of the question's rubric or, without one, for the whole answer."""

    def __init__(self, data: Any, *, item: Item, earlier: Mark | None, earned: float | None = None) -> None:
        super().__init__(data)
        self.item, self.rubric = item, item.key.data.get("rubric", [])
        lines = self.rubric or [{"criterion": _("Points"), "points": item.points}]
        given = [earlier.points if earlier else earned] if not self.rubric else earlier.criteria if earlier else []
        for number, line in enumerate(lines):
            label = _("%(criterion)s (of %(most)s)") % {"criterion": line["criterion"], "most": points(line["points"])}
            initial = f"{given[number]:g}" if number < len(given) and given[number] is not None else None
            # The label is the teacher's own text, which the form's templates would not escape.
            self.fields[f"points_{number}"] = forms.FloatField(
                label=escape(label), min_value=0, max_value=line["points"], initial=initial
            )
        self.fields["points_0"].widget.attrs["autofocus"] = True
        self.fields["comment"] = forms.CharField(
            label=_("Comment for the student (optional)"),
            required=False,
            max_length=5000,
            widget=forms.Textarea(attrs={"rows": 3}),
            initial=earlier.comment if earlier else "",
        )

    def mark(self) -> Mark:
        given = [value for name, value in self.cleaned_data.items() if name != "comment"]
        scale = self.item.points / sum(line["points"] for line in self.rubric) if self.rubric else 1
        criteria = given if self.rubric else []
        return Mark(points=round(sum(given) * scale, 6), criteria=criteria, comment=self.cleaned_data["comment"])
