"""Numbers as people write them: 1.5, 1,5, 1 234,5 or 1,234.5."""

import math
import re
import unicodedata
from collections.abc import Iterable

from django.utils.translation import gettext as _

from eduadapt.tables.errors import quoted

OTHER_MARK = {".": ",", ",": "."}
SPELLINGS = {
    mark: re.compile(
        rf"[+-]?(?=[{mark}]?\d)(?:\d*|[1-9]\d{{0,2}}(?:[{other} '’]\d{{3}})+)(?:[{mark}]\d*)?(?:[eE][+-]\d+)?", re.ASCII
    )
    for mark, other in OTHER_MARK.items()
}
LONGEST_NUMBER = 40


class AmbiguousNumberError(ValueError):
    """A value such as 1,250 may be a little over one or well over a thousand."""


def readings(text: str) -> dict[str, float]:
    """The value of `text` under each decimal mark that makes a number of it."""
    if len(text) > LONGEST_NUMBER:
        return {}
    # A leading apostrophe is how spreadsheets mark a number kept as text.
    text = unicodedata.normalize("NFKC", text).replace("−", "-").removeprefix("'")
    values = {
        mark: float(re.sub(f"[{OTHER_MARK[mark]} '’]", "", text).replace(",", "."))
        for mark, spelling in SPELLINGS.items()
        if spelling.fullmatch(text)
    }
    return {mark: value for mark, value in values.items() if math.isfinite(value)}


def decimal_marks(cells: Iterable[str]) -> set[str]:
    """The decimal marks that these cells use beyond doubt."""
    found = (readings(cell) for cell in set(cells) if "." in cell or "," in cell)
    return {mark for values in found if len(values) == 1 for mark in values}


def parse_number(text: str, marks: set[str]) -> float:
    """Read a number. `marks`, the decimal marks that its neighbours use, settle a value such as 1,250."""
    values = readings(text)
    if not values:
        raise ValueError(_("%(cell)s is not a number.") % {"cell": quoted(text)})
    if len(set(values.values())) == 1:
        return next(iter(values.values()))
    if len(marks) == 1:
        return values[next(iter(marks))]
    small, large = sorted(values.values(), key=abs)
    raise AmbiguousNumberError(
        _("%(cell)s could mean %(small)s or %(large)d. Write it as %(decimal)s or as %(large)d.")
        % {"cell": quoted(text), "small": f"{small:g}", "large": large, "decimal": f"{text}0"}
    )
