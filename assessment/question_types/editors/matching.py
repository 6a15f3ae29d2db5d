from django import forms
from django.utils.translation import gettext_lazy as _

from assessment.drafts import Draft, Json
from assessment.question_types.editors.base import Column, RowsEditor
from assessment.question_types.editors.fields import Markup


class MatchingEditor(RowsEditor):
    about = _("Students pick a match for each prompt. Each pair earns an equal share.")
    columns = (Column("prompt", _("Prompt %(number)d"), Markup), Column("match", _("Match %(number)d")))
    legend = _("Pairs")
    hint = _("Matches are plain text, and students get them sorted. One without a prompt is an extra wrong choice.")

    def initial_from(self, stored: Draft) -> Json:
        choices, matches = stored.content["choices"], stored.key["matches"]
        pairs = [(prompt, choices[place]) for prompt, place in zip(stored.content["prompts"], matches, strict=True)]
        return self.cells(pairs + [("", choice) for place, choice in enumerate(choices) if place not in matches])

    def build(self) -> tuple[Json, Json]:
        rows = list(self.filled_rows().values())
        prompts, matches = [prompt for prompt, _match in rows if prompt], [match for prompt, match in rows if prompt]
        choices = sorted({match for _prompt, match in rows})
        if "" in choices:
            raise forms.ValidationError(_("Give each prompt its match."))
        if len(set(prompts)) < len(prompts) and not (self.stored and prompts == self.stored.content["prompts"]):
            raise forms.ValidationError(_("Two prompts are the same."))
        if not prompts or len(choices) < 2:
            raise forms.ValidationError(_("Give at least two pairs, with different matches."))
        # Stored responses hold places in this list.
        if self.stored and sorted(self.stored.content["choices"]) == choices:
            choices = self.stored.content["choices"]
        return {"prompts": prompts, "choices": choices}, {"matches": list(map(choices.index, matches))}
