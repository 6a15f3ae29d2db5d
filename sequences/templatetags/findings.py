from django import template
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from eduadapt.drawing import range_bar
from sequences.experiments import Gain
from sequences.forms.rules import choice_of

register = template.Library()
register.simple_tag(choice_of)


@register.filter
def order_in(code: str, orders: dict[str, str]) -> str:
    return orders.get(code, "")


@register.filter
def signed(points: float) -> str:
    return f"{points:+.1f}".replace("-", "−") if round(points, 1) else "0.0"


@register.filter
def chance(share: float) -> str:
    """An estimate is never certain, so it never rounds to 0% or 100%."""
    return _("over 99%") if share > 0.99 else _("under 1%") if share < 0.01 else f"{share:.0%}"


@register.simple_tag
def gain_bar(gain: Gain, reach: float) -> SafeString:
    """From `-reach` to `reach`, with a line at no gain. The figures stand beside it, so screen readers skip it."""
    value, low, high = (0.5 + points / reach / 2 for points in (gain.gain, gain.low, gain.high))
    return format_html('<span aria-hidden="true">{}</span>', range_bar(value, low, high, title="", target=0.5))
