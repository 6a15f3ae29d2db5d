"""The builder's forms."""

import re
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from eduadapt import limits
from eduadapt.tables import heading_key
from sequences.models import Item, Scale
from sequences.models.traits import LONGEST_NAME
from sequences.queries.scoring import POINTS, Layout, even_cuts

SENSITIVE = _("Such as gender or disability. It is always optional, and feeds no study unless you pick it there.")


class LinesField(forms.CharField):
    """A list of names, one on each line."""

    widget = forms.Textarea({"rows": 5})

    def __init__(self, *, longest: int, most: int, **options: Any) -> None:
        super().__init__(**options)
        self.longest, self.most = longest, most

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[str]:
        lines = [" ".join(line.split()) for line in super().clean(value).splitlines() if line.strip()]
        if lines and not 2 <= len(lines) <= self.most:
            raise forms.ValidationError(_("Give from 2 to %(most)d, one on each line."), params={"most": self.most})
        if len({line.casefold() for line in lines}) < len(lines):
            raise forms.ValidationError(_("Two of the lines are the same."))
        if any(len(line) > self.longest for line in lines):
            raise forms.ValidationError(_("Keep each line to %(most)d characters."), params={"most": self.longest})
        return lines


class CutsField(forms.CharField):
    def prepare_value(self, value: Any) -> Any:
        return " ".join(f"{cut:g}" for cut in value) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[float]:
        words = [word.strip(",") for word in re.split(r"[\s;]+", super().clean(value))]
        try:
            cuts = [float(word.replace(",", ".")) for word in words if word]
        except ValueError:
            raise forms.ValidationError(_("Give numbers with spaces between them, such as 2.5 3.5.")) from None
        if cuts != sorted(set(cuts)) or not all(1 < cut <= POINTS for cut in cuts):
            raise forms.ValidationError(_("Give rising numbers, above 1 and no higher than 5."))
        return cuts


class SettingsForm(forms.Form):
    title = forms.CharField(label=_("Title"), max_length=150)
    introduction = forms.CharField(
        label=_("Introduction"),
        required=False,
        max_length=limits.MAX_TEXT_LENGTH,
        widget=forms.Textarea({"rows": 3}),
        help_text=_("Optional. Students read it first. Markdown works."),
    )
    is_anonymous = forms.BooleanField(
        label=_("Anonymous"),
        required=False,
        help_text=_(
            "You then see only totals for everyone, once you close it and at least five have answered. It gives no "
            "traits for a study, and its questions are fixed from the first answer."
        ),
    )


def _check_trait_name(name: str, layout: Layout, own: Item | Scale) -> str:
    taken = [scale.name for scale in layout.scales if scale != own]
    taken += [item.trait_name for item in layout.items if item != own]
    if name and heading_key(name) in map(heading_key, taken):
        raise forms.ValidationError(_("Another scale or trait of this questionnaire has that name."))
    return name


class ItemForm(forms.ModelForm):
    """Shows the fields of its item's kind."""

    OF_KIND: dict[str, list[str]] = {
        Item.Kind.CHOICE: ["options", "trait_name", "is_sensitive"],
        Item.Kind.LIKERT: ["scale", "is_reversed"],
        Item.Kind.NUMBER: ["minimum", "maximum"],
        Item.Kind.TEXT: [],
    }
    options = LinesField(
        label=_("Options"), longest=LONGEST_NAME, most=limits.MAX_TRAIT_LEVELS, help_text=_("One on each line.")
    )

    class Meta:
        model = Item
        fields = [
            *("text", "options", "minimum", "maximum", "scale", "is_reversed", "trait_name"),
            *("is_required", "is_sensitive"),
        ]
        labels = {"trait_name": _("Keep as the trait"), "is_sensitive": _("Sensitive")}
        help_texts = {
            "is_reversed": _("Agreeing lowers the score instead of raising it."),
            "trait_name": _("Optional. With a name here, each student's choice is a trait that studies can use."),
            "is_sensitive": SENSITIVE,
        }

    def __init__(self, *args: Any, layout: Layout, **options: Any) -> None:
        super().__init__(*args, **options)
        self.layout, item = layout, self.instance
        self.fields["scale"] = forms.ModelChoiceField(
            item.questionnaire.scales.filter(parts=None),
            label=_("Counts towards"),
            required=False,
            empty_label=_("No scale"),
        )
        if item.kind == Item.Kind.LIKERT:
            self.fields["text"].label = _("Statement")
        shown = {"text", "is_required", *self.OF_KIND[item.kind]}
        if item.questionnaire.is_anonymous:
            shown.discard("trait_name")
        self.fields = {name: field for name, field in self.fields.items() if name in shown}

    def clean_trait_name(self) -> str:
        return _check_trait_name(self.cleaned_data["trait_name"], self.layout, self.instance)

    def clean_maximum(self) -> float | None:
        lowest = self.cleaned_data.get("minimum")
        highest: float | None = self.cleaned_data["maximum"]
        if lowest is not None and highest is not None and highest < lowest:
            raise forms.ValidationError(_("The highest cannot be below the lowest."))
        return highest


class ScaleForm(forms.ModelForm):
    # Two levels of this length, joined, still fit a trait's level.
    levels = LinesField(
        label=_("Levels"), longest=LONGEST_NAME // 2 - 1, most=7, help_text=_("One on each line, lowest score first.")
    )
    cuts = CutsField(
        label=_("Where the levels start"),
        required=False,
        max_length=100,
        help_text=_(
            "A score is the mean of the answers, from 1 to 5. Give the score at which each level after the first "
            "starts, such as 2.5 3.5, or leave this empty for equal steps."
        ),
    )

    class Meta:
        model = Scale
        fields = ["name", "description", "levels", "cuts", "is_sensitive"]
        labels = {"is_sensitive": _("Sensitive")}
        help_texts = {"description": _("Optional. Students read it in their profile."), "is_sensitive": SENSITIVE}

    def __init__(self, *args: Any, layout: Layout, joins: bool, **options: Any) -> None:
        super().__init__(*args, **options)
        self.layout, scale = layout, self.instance
        if joins:
            del self.fields["levels"], self.fields["cuts"]
            free = [each.pk for each in layout.scales if each.levels and each.part_of_id in (None, scale.pk)]
            self.fields["parts"] = forms.ModelMultipleChoiceField(
                Scale.objects.filter(pk__in=free),
                label=_("The two scales to join"),
                widget=forms.CheckboxSelectMultiple,
                initial=layout.parts_of[scale] if scale.pk else [],
                help_text=_("Each pair of their levels becomes one level, such as Sensing/Thinking."),
            )
            self.order_fields(["name", "description", "parts"])
        elif scale.cuts == even_cuts(len(scale.levels)):
            self.initial["cuts"] = []

    def clean_name(self) -> str:
        return _check_trait_name(self.cleaned_data["name"], self.layout, self.instance)

    def clean_cuts(self) -> list[float]:
        levels = len(self.cleaned_data.get("levels", []))
        cuts: list[float] = self.cleaned_data["cuts"] or even_cuts(levels)
        if levels and len(cuts) != levels - 1:
            raise forms.ValidationError(_("Give one number fewer than there are levels."))
        return cuts

    def clean_parts(self) -> list[Scale]:
        parts = list(self.cleaned_data["parts"])
        if len(parts) != 2:
            raise forms.ValidationError(_("Tick exactly two."))
        return parts
