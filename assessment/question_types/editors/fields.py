"""Form fields that give back exactly what was stored unless the teacher changed it."""

from decimal import Decimal
from typing import Any

from django import forms
from django.core.validators import MaxLengthValidator
from django.utils.translation import gettext as _

from assessment.media_names import undescribed_pictures
from assessment.question_types.numbers import number_text, values_of
from eduadapt.limits import MAX_TEXT_LENGTH


class Line(forms.CharField):
    """It has no maxlength, by which a browser would cut pasted text without a word."""

    stored = ""

    def __init__(self, *, longest: int = MAX_TEXT_LENGTH, required: bool = False, **options: Any) -> None:
        super().__init__(required=required, validators=[MaxLengthValidator(longest)], **options)

    def as_sent(self, text: str) -> str:
        """What is left of a text after its way through a browser."""
        return text.replace("\r", "").replace("\n", "").strip()

    def to_python(self, value: Any) -> str:
        return self.as_sent(str(value or ""))

    def has_changed(self, initial: Any, data: Any) -> bool:
        return self.to_python(initial) != self.to_python(data)

    def clean(self, value: Any) -> str:
        if self.stored and not self.has_changed(self.stored, value):
            return self.stored
        text: str = super().clean(value)
        if undescribed_pictures(text) - undescribed_pictures(self.stored):
            raise forms.ValidationError(_("Describe each picture between the square brackets of ![](media:…)."))
        return text


class Lines(Line):
    def __init__(self, *, rows: int = 1, **options: Any) -> None:
        super().__init__(widget=forms.Textarea(attrs={"rows": rows, "class": f"growing rows-{rows}"}), **options)

    def as_sent(self, text: str) -> str:
        return text.replace("\r\n", "\n").replace("\r", "\n").strip()


class Markup(Lines):
    """Text that is rendered, and so can hold pictures and recordings."""


class FaithfulForm(forms.Form):
    """Its untouched texts keep the line ends and spaces that a browser would alter."""

    def full_clean(self) -> None:
        for name, field in self.fields.items():
            if isinstance(field, Line):
                field.stored = str(self.initial.get(name, ""))
        super().full_clean()

    def values(self) -> dict[str, Any]:
        """What was sent, to fill in another form with."""
        return {field.name: field.value() for field in self}


def read_number(text: str) -> float:
    values = values_of(text)
    if len(values) == 1:
        return values[0]
    if not values:
        raise forms.ValidationError(_("“%(text)s” is not a number.") % {"text": text})
    small, large = map(number_text, sorted(values, key=abs))
    message = _("“%(text)s” could mean %(small)s or %(large)s. Write it as one of those.")
    raise forms.ValidationError(message % {"text": text, "small": small, "large": large})


def percent_text(credit: float) -> str:
    """Moving the decimal point in the digits, unlike multiplying, loses nothing."""
    return f"{Decimal(repr(float(credit))).scaleb(2):f}"


def read_credit(percent: str, default: float) -> float:
    if not percent:
        return default
    try:
        credit = float(Decimal(percent.removesuffix("%").strip().replace(",", ".").replace("−", "-")).scaleb(-2))
    except (ArithmeticError, ValueError):
        credit = None
    if credit is None or not -1 <= credit <= 1:
        raise forms.ValidationError(
            _("Give credit as a percentage from -100 to 100, not “%(text)s”.") % {"text": percent}
        )
    return credit


def credit_text(credit: float, default: float) -> str:
    return "" if credit == default else percent_text(credit)
