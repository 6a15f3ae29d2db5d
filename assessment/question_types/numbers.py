"""Numbers as students type them: 1,5, −2, 1 250, 3/4, 1½, 6.02e23 or 6.02 × 10²³."""

import math
import re
import unicodedata

from eduadapt.tables.numbers import readings

LONGEST_NUMBER = 80
RAISED = re.compile("[⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻]+")
VULGAR_FRACTION = re.compile("[¼-¾⅐-⅞]")
PLAIN_SIGNS = str.maketrans("−–‐⁄×·⋅xXE", "---/*****e")
FRACTION = re.compile(r"(?:(\d+) )?(\d+) ?/ ?(\d+)", re.ASCII)
DIGITS = r"(\d+[.,]?\d*|[.,]\d+)"
POWER = re.compile(rf"(?:{DIGITS} ?e|(?:{DIGITS} ?\* ?)?10 ?(?:\^|\*\*)) ?\(?([-+]?\d{{1,3}})\)?", re.ASCII)


def values_of(text: str) -> list[float]:
    """Return what the text may mean: nothing if it is no number, and two values for the likes of 1,250."""
    if len(text) > LONGEST_NUMBER:
        return []
    # Normalising alone would turn 10³ into 103, and 1½ into 11/2.
    text = VULGAR_FRACTION.sub(r" \g<0>", RAISED.sub(r"^\g<0>", text))
    text = " ".join(unicodedata.normalize("NFKC", text).translate(PLAIN_SIGNS).split())
    sign = -1 if text.startswith("-") else 1
    text = re.sub(r"^[-+] ?", "", text)
    if fraction := FRACTION.fullmatch(text):
        whole, above, below = (int(part or 0) for part in fraction.groups())
        return [sign * (whole + above / below)] if below else []
    if power := POWER.fullmatch(text):
        values = [float(f"{(power[1] or power[2] or '1').replace(',', '.')}e{power[3]}")]
    else:
        values = _decimals(text)
    return [sign * value for value in values if math.isfinite(value)]


def _decimals(text: str) -> list[float]:
    found = {} if text.startswith(("-", "+")) else readings(text)
    # Where a lone point can be a decimal point, it is one.
    return [found["."]] if "." in text and "." in found else sorted(set(found.values()))


def number_text(value: float) -> str:
    """The shortest spelling that reads back as this very value."""
    return repr(float(value)).removesuffix(".0")
