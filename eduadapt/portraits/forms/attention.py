from django import forms
from django.utils.translation import gettext as _

from eduadapt.portraits.grouping.signs import RECENT
from eduadapt.portraits.models import AttentionRules, Note


class NoteForm(forms.ModelForm):
    class Meta:
        model = Note
        fields = ["text"]


class RulesForm(forms.ModelForm):
    class Meta:
        model = AttentionRules
        fields = ["missed_is_on", "missed", "lowest_is_on", "lowest", "fall_is_on", "fall", "idle_is_on", "idle"]

    def rules(self) -> list[tuple[forms.BoundField, forms.BoundField, str]]:
        """Each rule's switch, its threshold, and how that is counted."""
        recent = {"recent": RECENT}
        words = {
            "missed": (
                _("At least this many of their last %(recent)d") % recent,
                _("Quizzes marked as homework. One that hardly anyone handed in does not count."),
            ),
            "lowest": (
                _("In at least this many of their last %(recent)d quizzes") % recent,
                _("Practice and pretests do not count."),
            ),
            "fall": (
                _("By at least this many points out of 100"),
                _("Their last two quizzes against two or more before, allowing for how hard the class found each."),
            ),
            "idle": (
                _("No work for at least this many days"),
                _("Counted from when most classmates had done a piece that they have not, so holidays flag nobody."),
            ),
        }
        for rule, (label, _hint) in words.items():
            self[rule].label = label
        return [(self[f"{rule}_is_on"], self[rule], hint) for rule, (_label, hint) in words.items()]
