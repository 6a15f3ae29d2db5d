"""Dates and times as reports spell them, in any language that Django knows."""

import gettext
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, timezone
from functools import cache
from pathlib import Path

from django import conf
from django.utils import translation
from django.utils.dates import MONTHS

from eduadapt.tables import heading_key

TIME = re.compile(
    r"(?:(?<=[\sT,])|^)(?P<hour>\d\d?)(?::|[.h](?=\d\d(?:\.\d\d)?$))(?P<minute>\d\d)(?:[:.](?P<second>\d\d)(?:\.\d+)?)?"
    r"\s*(?:(?P<utc>UTC|GMT|Z)\b)?(?:(?P<sign>[+-])(?P<hours>\d\d):?(?P<minutes>\d\d)$)?"
)
MORNING = re.compile(r"(?<![a-z])a\.? ?m\b\.?|上午|午前|오전", re.IGNORECASE)
AFTERNOON = re.compile(r"(?<![a-z])p\.? ?m\b\.?|下午|午後|오후", re.IGNORECASE)
LONGEST = 80
YEARS = range(1990, 2100)


def looks_like_date(cell: str) -> bool:
    day, moment = _split(cell)
    return moment is not None and (bool(_days(day)) or (moment != time() and bool(re.search(r"\d", day))))


def read_dates(cells: Sequence[str]) -> list[list[datetime]]:
    """Each different way of reading all the cells: none if one is no date, two if all are like 01/02/2024."""
    split = {cell: _split(cell) for cell in set(cells)}
    days = {day: _days(day) for day, _moment in split.values()}
    moments = {cell: moment for cell, (_day, moment) in split.items() if moment is not None}
    if len(moments) < len(split) or not all(days.values()):
        return []
    # A cell that can be read in only one way tells how its neighbours are meant.
    telling = [set(ways) for ways in days.values() if "" not in ways]
    readings: list[dict[str, date]] = []
    for way in sorted(set.intersection(*telling)) if telling else [""]:
        reading = {day: ways.get(way) or ways[""] for day, ways in days.items()}
        if reading not in readings:
            readings.append(reading)
    return [[datetime.combine(each[split[cell][0]], moments[cell]) for cell in cells] for each in readings]


def _split(cell: str) -> tuple[str, time | None]:
    """The text of the day, and the time of day. A day alone starts at midnight."""
    if len(cell) > LONGEST:
        return "", None
    found = TIME.search(cell)
    if not found:
        return cell, time()
    day, hour = f"{cell[: found.start()]} {cell[found.end() :]}", int(found["hour"])
    if AFTERNOON.search(day) or MORNING.search(day):
        hour = hour % 12 + 12 * bool(AFTERNOON.search(day)) if hour <= 12 else hour
        day = MORNING.sub("", AFTERNOON.sub("", day))
    try:
        zone = UTC if found["utc"] else None
        if found["sign"]:
            offset = timedelta(hours=int(found["hours"]), minutes=int(found["minutes"]))
            zone = timezone(-offset if found["sign"] == "-" else offset)
        return day.strip(), time(hour, int(found["minute"]), int(found["second"] or 0), tzinfo=zone)
    except ValueError:
        return day, None


def _days(text: str) -> dict[str, date]:
    """The day under each convention that makes one of the text. The convention "" stands for all of them."""
    days = {}
    for way, year, month, day in _orders(re.findall(r"\d+", text), text):
        with suppress(ValueError, OverflowError):
            found = date(year + 2000 * (year < 100), month, day)
            if found.year in YEARS:
                days[way] = found
    return days


def _orders(digits: list[str], text: str) -> Iterator[tuple[str, int, int, int]]:
    numbers = list(map(int, digits))
    if len(numbers) == 3 and len(digits[0]) == 4:
        yield "", numbers[0], numbers[1], numbers[2]
    elif len(numbers) == 3:
        yield "day first", numbers[2], numbers[1], numbers[0]
        yield "month first", numbers[2], numbers[0], numbers[1]
    elif len(numbers) == 2:
        # Other languages may spell a month as English abbreviates a weekday.
        text = re.sub(r"(?i)^\s*(mon|tue|wed|thu|fri|sat|sun)\b", "", text)
        year, day = numbers if len(digits[0]) == 4 else numbers[::-1]
        # The longest word wins: "mar" may be a weekday beside "febrero".
        words = sorted(map(heading_key, re.findall(r"[^\s\d.,/'’-]+", text)), key=len, reverse=True)
        for word in words:
            months = {"": _english_months()[word]} if word in _english_months() else _months().get(word, {})
            if months:
                yield from ((language, year, month, day) for language, month in months.items())
                return


@cache
def _english_names() -> dict[int, str]:
    with translation.override(None):
        return {month: str(name) for month, name in MONTHS.items()}


@cache
def _english_months() -> dict[str, int]:
    return {name[:length].lower(): month for month, name in _english_names().items() for length in (3, 4, None)}


@cache
def _months() -> dict[str, dict[str, int]]:
    """For each name of a month, its number in each language that has the word."""
    months: dict[str, dict[str, int]] = {}
    # Activating a hundred languages would load every app's catalogue too, and keep them all.
    for path in Path(conf.__file__).parent.glob("locale/*/LC_MESSAGES/django.mo"):
        with path.open("rb") as file:
            catalogue = gettext.GNUTranslations(file)
        for month, name in _english_names().items():
            forms = catalogue.gettext(name), catalogue.pgettext("alt. month", name), catalogue.gettext(name[:3].lower())
            for form in forms:
                months.setdefault(heading_key(form), {})[path.parents[1].name] = month
    return months
