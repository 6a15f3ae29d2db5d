"""Terms as numbers, or as registrars write them."""

import re
from contextlib import suppress
from enum import IntEnum
from typing import NamedTuple

from django.utils.translation import gettext as _

from curricula.rules import LAST_TERM
from eduadapt.tables import quoted

SEASONS = {
    word: month
    for month, words in {
        1: "winter wi win wint w ws wise hiver",
        3: "spring sp spr printemps",
        6: "summer su sum summ sm ss sose sommer été",
        9: "fall fa fl f autumn aut au automne",
    }.items()
    for word in words.split()
}
MONTH_NAMES = "january february march april may june july august september october november december"
MONTHS = {word: month for month, name in enumerate(MONTH_NAMES.split(), 1) for word in (name, name[:3], name[:4])}
ORDINALS = {
    word: str(number)
    for words in ("first second third fourth", "one two three four", "i ii iii iv v vi vii viii ix x")
    for number, word in enumerate(words.split(), 1)
}
FILLERS = re.compile(r"term|semester|sem|trimester|tri|quarter|session|period|year|yr|ay|of|st|nd|rd|th|[tsqy]")
TWO_YEARS = re.compile(r"(?<!\d)(\d\d|\d{4}) ?[-/–] ?(\d\d|\d{4})(?![\d/-]\d|\d)")
SPRING_OR_SUMMER = re.compile(r"s[ '/-]?(1[3-9]|[2-9]\d|\d{4})|(\d\d|\d{4})[ /-]?s")
ISO_DATE = re.compile(r"(\d{4})-(\d\d)-\d\d(?:[ t][\d:]+)?")


class Kind(IntEnum):
    """Terms of different kinds cannot be put in order."""

    OWN = 0  # the student's own 1, 2, 3...
    CODE = 1  # a number past LAST_TERM, such as 202410, which only gives the order
    SEASON = 2
    NUMBERED = 3  # within a year of the calendar, or of study


class Term(NamedTuple):
    kind: Kind
    year: int = 0
    place: int = 0  # the term's number or code or, for a season, about the month in which it starts
    session: int = 0


def read_term(cell: str) -> Term:
    """The `ValueError` says why the cell is no term."""
    text = re.sub(r"^(\d+)[.,]0+$", r"\1", cell.casefold()).replace("semester", " semester ")
    if SPRING_OR_SUMMER.fullmatch(text):
        raise ValueError(_("%(cell)s could be spring or summer. Write the season out.") % {"cell": quoted(cell)})
    if date := ISO_DATE.fullmatch(text):
        return Term(Kind.SEASON, int(date[1]), int(date[2]))
    span = next((each for each in TWO_YEARS.finditer(text) if _year(each[2]) == _year(each[1]) + 1), None)
    parts = [
        ORDINALS.get(part, part)
        for part in re.findall(r"[0-9]+|[^\W\d_]+", text.replace(span[0], " ") if span else text)
    ]
    words = [part for part in parts if not part.isdecimal() and not FILLERS.fullmatch(part)]
    numbers = [part for part in parts if part.isdecimal()]
    # "Semester 1, Year 2" gives its year last.
    if len(numbers) == 2 and re.search(r"\d.*\b(year|yr|y) ?\d", text):
        numbers.reverse()
    numbers.sort(key=lambda number: (len(number) != 4, bool(words) and len(number) != 2))
    if span:
        numbers.insert(0, str(_year(span[1])))
    month = (SEASONS | MONTHS).get(words[0]) if len(words) == 1 else None

    if month and 1 <= len(numbers) <= 2 and len(numbers[0]) in (2, 4):
        # A year such as 2024/25 starts in the autumn.
        year = _year(numbers[0]) + (span is not None and month < 8)
        return Term(Kind.SEASON, year, month, int(numbers[1]) if numbers[1:] else 0)
    if not words and len(numbers) == 1 and not re.match(r"[-−]", text):
        return Term(Kind.OWN if int(numbers[0]) <= LAST_TERM else Kind.CODE, place=int(numbers[0]))
    if not words and len(numbers) == 2 and len(numbers[1]) <= 2:
        return Term(Kind.NUMBERED, int(numbers[0]), int(numbers[1]))
    raise ValueError(
        _("%(cell)s is not a term. Write a number, or a name such as “Fall 2024”.") % {"cell": quoted(cell)}
    )


def read_term_in(year: str, cell: str) -> Term:
    """With the cell of a column of years, which may be empty. A term that names its own year keeps it."""
    with suppress(ValueError):
        if (term := read_term(cell)).kind != Kind.OWN:
            return term
    if year:
        with suppress(ValueError):
            return read_term(f"{year.removesuffix('.0')} {cell.removesuffix('.0')}")
    return read_term(cell)


def _year(digits: str) -> int:
    return int(digits) + (0 if len(digits) > 2 else 1900 if int(digits) >= 70 else 2000)
