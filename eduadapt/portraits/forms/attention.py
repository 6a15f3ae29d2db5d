from django import forms

from eduadapt.portraits.models import AttentionRules, Note


class NoteForm(forms.ModelForm):
    class Meta:
        model = Note
        fields = ["text"]


class RulesForm(forms.ModelForm):
    class Meta:
        model = AttentionRules
        fields = ["missed_is_on", "missed", "lowest_is_on", "lowest", "fall_is_on", "fall", "idle_is_on", "idle"]
