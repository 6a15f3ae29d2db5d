"""What is kept of how a class is spread on a measure, for each portrait to be set against."""

from collections import Counter
from collections.abc import Sequence
from statistics import median, quantiles
from typing import TypedDict

from eduadapt.portraits.facts import CATEGORIES, Column, Kind, Value
from eduadapt.portraits.wording import word_typical, word_value

FEWEST_OTHERS = 5
# The median of a class is one student's own score, and it moves as each hands in. Rounded, it gives nobody's away.
STUDENTS_STEP = 0.05


class Figures(TypedDict, total=False):
    known: int  # for so many students
    typical: str
    median: float
    quartiles: list[float]
    ends: list[float]
    counts: dict[str, int]  # by category


def figures_for_teachers(column: Column) -> Figures:
    known = [value for value in column.values if value is not None]
    figures = Figures(known=len(known), typical=word_typical(column))
    if column.measure.kind in CATEGORIES:
        figures["counts"] = Counter(map(str, known))
    elif len(numbers := list(map(float, known))) > 1:
        figures["median"], figures["quartiles"] = median(numbers), quartiles_of(numbers)
        is_share = column.measure.kind in (Kind.SHARE, Kind.TALLY)
        figures["ends"] = [0, 1] if is_share else [min(0, *numbers), max(numbers)]
    return figures


def quartiles_of(numbers: Sequence[Value]) -> list[float]:
    """None of fewer than two."""
    return quantiles(map(float, numbers), method="inclusive") if len(numbers) > 1 else []


def figures_for_students(column: Column) -> Figures:
    """Only a rounded median of shares, and only from five others. Each sees it just beside a value of their own."""
    known = [value for value in column.values if value is not None]
    if column.measure.kind not in (Kind.SHARE, Kind.TALLY) or len(known) <= FEWEST_OTHERS:
        return Figures()
    middle = round(round(median(map(float, known)) / STUDENTS_STEP) * STUDENTS_STEP, 2)
    return Figures(median=middle, typical=word_value(column.measure, middle))
