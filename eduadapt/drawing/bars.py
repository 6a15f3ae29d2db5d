"""Bars that fill the width of a table cell."""

from collections.abc import Sequence

from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from eduadapt.drawing.lettering import width_of
from eduadapt.drawing.svg import element, percent, picture, text, tone_class, tooltip

# drawing.css shows a count once its bar is this wide, in pixels. No bar is narrower than the first.
BAR_WIDTHS = (120, 180, 270, 400, 600)


def stacked_bar(parts: Sequence[tuple[str, int]], *, title: str) -> SafeString:
    """Named counts side by side, part i in tone i."""
    total = sum(count for _name, count in parts)
    pieces, before = [], 0
    for tone, (name, count) in enumerate(parts):
        if count > 0:
            pieces.append(_piece(name, count, tone, start=before / total, share=count / total))
            before += count
    counts = ", ".join(f"{name} {count}" for name, count in parts)
    track = element("rect", width="100%", height="100%", class_="track")
    bar = picture(f"{title}: {counts}" if parts else title, track, *pieces, class_="drawing", width="100%", height=24)
    return element("span", bar, class_="stacked-bar")


def _piece(name: str, count: int, tone: int, *, start: float, share: float) -> SafeString:
    parts = [tooltip(f"{name}: {count}"), element("rect", x=percent(start), width=percent(share), height="100%")]
    fits_from = next((width for width in BAR_WIDTHS if share * width >= width_of(str(count)) + 4), None)
    if fits_from:
        parts.append(text(str(count), x=percent(start + share / 2), y=17, class_=f"count from-{fits_from}"))
    return element("g", *parts, class_=tone_class(tone))


def range_bar(value: float, low: float, high: float, *, title: str, target: float | None = None) -> SafeString:
    """On a scale from 0 to 1: a dot for the value, a band for its range, and an upright line for the target."""
    value, low, high = map(_on_scale, (value, min(low, high), max(low, high)))
    figures = {"title": title, "value": f"{value:.0%}", "low": f"{low:.0%}", "high": f"{high:.0%}"}
    if target is None:
        name = _("%(title)s: %(value)s, between %(low)s and %(high)s") % figures
    else:
        target = _on_scale(target)
        figures["target"] = f"{target:.0%}"
        name = _("%(title)s: %(value)s, between %(low)s and %(high)s; the target is %(target)s") % figures
    return _marked_scale(name, dot=value, low=low, high=high, line=target)


def spread_bar(
    value: float | None, quartiles: Sequence[float], *, title: str, ends: tuple[float, float] = (0, 1)
) -> SafeString:
    """A place in a spread: a dot for the value, a band for the middle half, and an upright line for the median.

    The scale runs between `ends`, or further to take everything in. `title` must give the figures in words.
    """
    everything = [*ends, *quartiles, *([] if value is None else [value])]
    start, span = min(everything), (max(everything) - min(everything)) or 1
    low, median, high = ((each - start) / span for each in quartiles)
    return _marked_scale(title, dot=None if value is None else (value - start) / span, low=low, high=high, line=median)


def _marked_scale(name: str, *, dot: float | None, low: float, high: float, line: float | None) -> SafeString:
    parts = [
        element("rect", y=9, width="100%", height=6, rx=3, class_="track"),
        element("rect", x=percent(low), y=7, width=percent(high - low), height=10, rx=3, class_="range"),
    ]
    if line is not None:
        parts.append(element("line", x1=percent(line), x2=percent(line), y2=24, class_="target"))
    if dot is not None:
        parts.append(element("circle", cx=percent(dot), cy=12, r=6, class_="value"))
    return element("span", picture(name, *parts, class_="drawing", width="100%", height=24), class_="range-bar")


def _on_scale(share: float) -> float:
    return min(max(share, 0.0), 1.0)
