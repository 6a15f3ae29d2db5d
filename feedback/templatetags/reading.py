from collections.abc import Sequence

from django import template

from feedback.models import Rating

register = template.Library()


@register.simple_tag
def star_labels() -> Sequence[tuple[int, object]]:
    return Rating.Stars.choices
