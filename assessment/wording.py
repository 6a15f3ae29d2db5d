"""Numbers as teachers and students read them."""

from django.template.defaultfilters import floatformat


def points(value: float) -> str:
    return floatformat(value, "-2").rstrip("0") if round(value, 2) % 1 else floatformat(value, "0")


def percent(share: float) -> str:
    """Rounding never turns "very likely" into "certain", nor "rare" into "never"."""
    rounded = round(share * 100)
    return f"{min(99, max(1, rounded)) if 1e-9 < share < 1 - 1e-9 else rounded}%"
