"""A fact, and what is usual in a class, in words."""

from collections import Counter
from statistics import median

from django.utils.formats import number_format
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from eduadapt.portraits.facts import CATEGORIES, QUESTION_TYPE, TOPIC, Column, Kind, Measure, Value


def word_measure(measure: Measure) -> str:
    """Its name, for where it does not stand under its heading."""
    if measure.key.startswith(TOPIC):
        return _("Score on %(topic)s") % {"topic": measure.name}
    if measure.key.startswith(QUESTION_TYPE):
        return _("Score on “%(type)s” questions") % {"type": measure.name}
    return measure.name


def word_value(measure: Measure, value: Value | None, out_of: float | None = None, *, estimated: bool = False) -> str:
    """Such as "2 of 8", "64%" or, for an estimate, "about 64%"."""
    if value is None:
        return _("not known")
    if isinstance(value, str):
        return _("probably %(level)s") % {"level": value} if estimated else value
    words = _word_number(measure.kind, value, out_of)
    return _("about %(value)s") % {"value": words} if estimated and measure.kind != Kind.CHANGE else words


def word_cell(column: Column, place: int) -> str:
    """The value of the student at this place in the table."""
    out_of, estimated = column.out_of[place] if column.out_of else None, column.estimated and column.estimated[place]
    return word_value(column.measure, column.values[place], out_of, estimated=bool(estimated))


def typical_value(column: Column) -> Value | None:
    """The median, or the commonest category, of the students for whom it is known."""
    known = [value for value in column.values if value is not None]
    if not known:
        return None
    return Counter(known).most_common(1)[0][0] if column.measure.kind in CATEGORIES else median(map(float, known))


def word_typical(column: Column) -> str:
    """`typical_value` in words: "7 of 8", out of what most students had."""
    usual = Counter(filter(None, column.out_of or ())).most_common(1) if column.measure.kind == Kind.TALLY else []
    return word_value(column.measure, typical_value(column), usual[0][0] if usual else None)


def _word_number(kind: Kind, value: float, out_of: float | None) -> str:
    match kind:
        case Kind.TALLY if out_of:
            return _("%(done)s of %(all)s") % {"done": _plain(value * out_of, 1), "all": _plain(out_of)}
        case Kind.SHARE | Kind.TALLY:
            return _("%(percent)d%%") % {"percent": round(100 * value)}
        case Kind.SECONDS:
            return _("%(seconds)d s") % {"seconds": round(value)}
        case Kind.DAYS:
            return ngettext("%(days)d day", "%(days)d days", round(value)) % {"days": round(value)}
        case Kind.CHANGE:
            points = round(100 * abs(value))
            up = ngettext("up %(points)d point", "up %(points)d points", points)
            down = ngettext("down %(points)d point", "down %(points)d points", points)
            return (up if value > 0 else down) % {"points": points} if points else _("steady")
        case _:
            return _plain(value)


def _plain(number: float, places: int = 2) -> str:
    rounded = round(float(number), places)
    return number_format(int(rounded) if rounded.is_integer() else rounded)
