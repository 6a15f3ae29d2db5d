"""Writing elements. Text and attributes are always escaped here, even when they arrive marked as safe."""

from functools import cache
from html import escape
from urllib.parse import urlsplit

from django.utils.safestring import SafeString

Attribute = str | float | None

# drawing.css defines this many tones. Further bands start again from the first.
TONE_COUNT = 7


def element(tag: str, *children: SafeString, **attributes: Attribute) -> SafeString:
    """`class_` is written as `class`, and `aria_label` as `aria-label`. Attributes that are None are left out."""
    written = [
        f' {_spelt(name)}="{round(value, 2) if isinstance(value, float) else escape(str(value))}"'
        for name, value in attributes.items()
        if value is not None
    ]
    inside = [child if isinstance(child, SafeString) else escape(str(child)) for child in children]
    return SafeString(f"<{tag}{''.join(written)}>{''.join(inside)}</{tag}>")


@cache
def _spelt(name: str) -> str:
    return name.rstrip("_").replace("_", "-")


def text(words: str, **attributes: Attribute) -> SafeString:
    return element("text", SafeString(escape(str(words))), **attributes)


def tooltip(words: str) -> SafeString:
    return element("title", SafeString(escape(str(words))))


def picture(title: str, *children: SafeString, role: str = "img", **attributes: Attribute) -> SafeString:
    """An outermost `svg`, which screen readers announce by its title."""
    return element("svg", tooltip(title), *children, role=role, aria_label=title, **attributes)


def web_link(link: str) -> str:
    if urlsplit(link).scheme not in ("", "http", "https"):
        raise ValueError(f"A node can link only to a web page, not to {link!r}.")
    return link


def percent(share: float) -> str:
    """A position or length as a share of the drawing, which can then stretch without stretching its text."""
    return f"{round(100 * share, 2):g}%"


def tone_class(tone: int) -> str:
    return f"tone-{tone % TONE_COUNT}"
