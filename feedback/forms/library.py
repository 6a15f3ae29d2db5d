from typing import Any

from django import forms
from django.utils.html import escape
from django.utils.translation import gettext_lazy as _

from eduadapt import limits
from eduadapt.accounts.models import User
from eduadapt.courses.models import Topic
from feedback.models import Library, Rating
from feedback.queries.access import courses_to_share_with
from feedback.texts.plain import TAG_LENGTH, TITLE_LENGTH, clean_tags


class LibraryForm(forms.ModelForm):
    class Meta:
        model = Library
        fields = ["language", "method", "students_may_share"]
        widgets = {"method": forms.RadioSelect}
        help_texts = {
            "language": _("Topics, and how hard the wording is, are worked out for this language."),
            "students_may_share": _("Switching this off keeps what they have already shared."),
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.instance.is_shelf:
            del self.fields["students_may_share"]


class TaggedForm(forms.Form):
    tags = forms.CharField(label=_("Tags (optional)"), required=False, help_text=_("Put commas between them."))

    def __init__(self, *args: Any, library: Library, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["tags"] = tags = self.fields.pop("tags")
        self.topics = [topic.name for topic in Topic.objects.filter(course__library=library)]
        if self.topics:
            hint = _("Put commas between them. The course's topics are: %(topics)s.")
            tags.help_text = hint % {"topics": escape(", ".join(self.topics))}

    def clean_tags(self) -> list[str]:
        typed = [name.strip() for name in self.cleaned_data["tags"].split(",") if name.strip()]
        if len(typed) > limits.MAX_DOCUMENT_TAGS or any(len(name) > TAG_LENGTH for name in typed):
            message = _("Give at most %(tags)d tags, each of up to %(length)d characters.")
            raise forms.ValidationError(message % {"tags": limits.MAX_DOCUMENT_TAGS, "length": TAG_LENGTH})
        spellings = {name.casefold(): name for name in self.topics}
        return [spellings.get(name.casefold(), name) for name in clean_tags(typed)]


class DocumentForm(TaggedForm):
    title = forms.CharField(label=_("Title"), max_length=TITLE_LENGTH)


class RatingForm(forms.Form):
    stars = forms.TypedChoiceField(choices=Rating.Stars.choices, coerce=int, required=False, empty_value=None)

    def clean(self) -> None:
        # Only the button that says so withdraws a rating.
        if "stars" not in self.data:
            raise forms.ValidationError(_("Choose from 1 to 5 stars."))


class ShareForm(forms.Form):
    def __init__(self, *args: Any, user: User) -> None:
        super().__init__(*args)
        self.fields["course"] = forms.ModelChoiceField(courses_to_share_with(user))
