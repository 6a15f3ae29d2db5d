"""A fact or an answer as a chart, with a bar for everyone and one for each part of the class."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from statistics import fmean

from django.utils.translation import gettext as _

from eduadapt.drawing.counts import Chart, chart_of, ranges_of
from eduadapt.portraits.facts import CATEGORIES, Column, Kind, Value
from eduadapt.portraits.queries.splits import Split

FIFTHS = (20, 40, 60, 80)
SHARES = (Kind.SHARE, Kind.TALLY)


@dataclass(frozen=True)
class Figure:
    chart: Chart
    note: str
    unknown: int
    estimated: int


def in_units(column: Column) -> tuple[str, list[Value | None]]:
    """Its name with its unit, and its values as people count them."""
    kind, name = column.measure.kind, column.measure.name
    unit = "%" if kind in SHARES else {Kind.SECONDS: _("seconds"), Kind.CHANGE: _("points")}.get(kind)
    if unit is None:
        return name, column.values
    factor = 1 if kind == Kind.SECONDS else 100
    return f"{name} ({unit})", [None if each is None else round(factor * float(each), 2) for each in column.values]


def figure_of(column: Column, split: Split | None) -> Figure:
    title, values = in_units(column)
    parts = split.parts if split else {"": list(range(len(values)))}
    known = {name: [value for at in places if (value := values[at]) is not None] for name, places in parts.items()}
    known = {name: theirs for name, theirs in known.items() if theirs}
    distinct = {value for theirs in known.values() for value in theirs}
    means = None
    if column.measure.kind in CATEGORIES:
        order, names = list(column.measure.levels), {value: str(value) for value in distinct}
    else:
        order, names = _ranges(column.measure.kind, distinct)
        means = {name: fmean(map(float, theirs)) for name, theirs in known.items()}
        means[""] = fmean(float(value) for theirs in known.values() for value in theirs)
    counts = {name: Counter(map(names.__getitem__, theirs)) for name, theirs in known.items()}
    chart = chart_of(title, order, counts, means)
    return Figure(chart, column.measure.note, values.count(None), sum(column.estimated or ()))


def _ranges(kind: Kind, values: set[Value]) -> tuple[list[str], dict[Value, str]]:
    """The names of the ranges in order, and the one in which each value lies."""
    if kind in SHARES:
        between = (_("%(low)d to under %(high)d") % {"low": low, "high": low + 20} for low in FIFTHS[:-1])
        order = [_("under %(high)d") % {"high": FIFTHS[0]}, *between, _("%(low)d or more") % {"low": FIFTHS[-1]}]
        return order, {value: order[bisect_right(FIFTHS, float(value))] for value in values}
    named = ranges_of({str(float(value)) for value in values})
    return list(dict.fromkeys(named.values())), {value: named[str(float(value))] for value in values}


def chart_rows(figures: Iterable[Figure]) -> Iterator[list[object]]:
    yield [_("Fact or question"), _("Who"), _("Value"), _("Students"), _("Share (%)"), _("Mean"), _("Has estimates")]
    for figure in figures:
        for bar in figure.chart.bars:
            mean = None if bar.mean is None else round(bar.mean, 2)
            for name, count in bar.parts:
                share = round(100 * count / bar.people, 1)
                yield [figure.chart.title, bar.group, name, count, share, mean, bool(figure.estimated)]
