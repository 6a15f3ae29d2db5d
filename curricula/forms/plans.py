from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from curricula.models import Plan, PlanNote
from curricula.rules import LAST_TERM, Change
from eduadapt.limits import MAX_TEXT_LENGTH

Kind = PlanNote.Kind


class PlacesField(forms.Field):
    """Several values such as "3 MA101", as the term of each subject."""

    widget = forms.MultipleHiddenInput

    def to_python(self, value: list[str] | None) -> dict[str, int]:
        term, code = forms.IntegerField(min_value=1, max_value=LAST_TERM), forms.CharField()
        return {code.clean(each.partition(" ")[2]): term.clean(each.partition(" ")[0]) for each in value or []}


class ChangeForm(forms.Form):
    """Whatever any of the board's buttons sends."""

    ACTIONS = ("place", "remove", "pin", "unpin", "apply", "fill", "clear", "undo")

    action = forms.ChoiceField(choices=[(each, each) for each in ACTIONS])
    subject = forms.CharField(required=False, max_length=100)
    term = forms.IntegerField(required=False, min_value=1, max_value=LAST_TERM)
    version = forms.IntegerField(required=False)
    removed = PlacesField(required=False)
    added = PlacesField(required=False)

    @property
    def change(self) -> Change:
        return Change(self.cleaned_data["removed"], self.cleaned_data["added"])


class FinderForm(forms.Form):
    search = forms.CharField(required=False, max_length=100)
    into = forms.IntegerField(required=False, min_value=1, max_value=LAST_TERM)


class NewPlanForm(forms.Form):
    id = forms.UUIDField()
    source = forms.UUIDField(required=False)


class NameForm(forms.ModelForm):
    class Meta:
        model = Plan
        fields = ["name"]


class NoteForm(forms.Form):
    id = forms.UUIDField()
    seen = forms.CharField()
    kind = forms.ChoiceField()
    text = forms.CharField(required=False, max_length=MAX_TEXT_LENGTH)

    def __init__(self, data: Any, *, by_student: bool) -> None:
        super().__init__(data)
        kinds = (Kind.SENT, Kind.WITHDRAWN) if by_student else (Kind.APPROVED, Kind.RETURNED)
        self.fields["kind"] = forms.ChoiceField(choices=[(kind, kind.label) for kind in (Kind.COMMENT, *kinds)])

    def clean_text(self) -> str:
        text, kind = str(self.cleaned_data["text"]), self.cleaned_data.get("kind")
        if not text and kind == Kind.RETURNED:
            raise forms.ValidationError(_("Say what should change, so that the student knows what to do."))
        if not text and kind == Kind.COMMENT:
            raise forms.ValidationError(_("Write the comment first."))
        return text
