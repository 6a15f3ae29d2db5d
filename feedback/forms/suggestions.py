import re

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from eduadapt import limits
from feedback.queries.interests import offered_topics
from feedback.queries.learnt import Learnt

ADDRESS = re.compile(r"https?://[^\s<>\"]+", re.IGNORECASE)
SHOWN_TERMS = 5


class InterestsForm(forms.Form):
    topics = forms.TypedMultipleChoiceField(
        required=False,
        widget=forms.CheckboxSelectMultiple({"class": "form-check-input"}),
        coerce=lambda value: int(value.rpartition(":")[2]),
        error_messages={"invalid_choice": _("The topics have just changed. Please choose again.")},
    )

    def __init__(self, sent: QueryDict | None = None, *, learnt: Learnt, chosen: list[int] | None) -> None:
        # A topic's number means something else after retraining.
        super().__init__(sent, initial={"topics": [f"{learnt.topic_set_id}:{topic}" for topic in chosen or ()]})
        self.choices = [
            (f"{learnt.topic_set_id}:{topic}", learnt.names[topic] or ", ".join(learnt.terms[topic][:SHOWN_TERMS]))
            for topic in offered_topics(learnt)
        ]
        self.fields["topics"].choices = self.choices  # type: ignore[attr-defined]


class SortLinksForm(forms.Form):
    links = forms.CharField(
        label=_("Links"),
        widget=forms.Textarea({"rows": 5}),
        help_text=_("One on each line. Titles and numbers around them do no harm."),
    )

    def clean_links(self) -> list[str]:
        lines = [line.strip() for line in self.cleaned_data["links"].splitlines() if line.strip()]
        # A line of one word with a dot in it is a link without its https://.
        found = [
            _trimmed(address)
            for line in lines
            for address in ADDRESS.findall(line) or re.findall(r"^[^\s.]+\.\S*[^\s.]$", line)
        ]
        if not found:
            raise forms.ValidationError(_("No link was found. Each should start with https:// or http://."))
        if len(found) > limits.MAX_SORTED_LINKS:
            raise forms.ValidationError(
                _("Paste at most %(limit)d links at a time.") % {"limit": limits.MAX_SORTED_LINKS}
            )
        return found


def _trimmed(address: str) -> str:
    """Without the punctuation of the sentence around it."""
    address = address.rstrip(".,;")
    return address[:-1] if address.endswith(")") and address.count(")") > address.count("(") else address
