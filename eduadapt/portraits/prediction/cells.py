"""What a table's cells mean: numbers, categories or nothing to learn from, and who passed."""

import math
import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence
from enum import StrEnum

Cell = float | str | None

NO_VALUE = {"", "-", "–", "—", "?", "na", "n/a", "#n/a", "nan", "null"}
OUTCOMES = dict.fromkeys((1.0, "1", "yes", "y", "pass", "passed", "p", "true"), True) | dict.fromkeys(
    (0.0, "0", "no", "n", "fail", "failed", "f", "false", "not passed"), False
)
# As many as there are letter grades with plus and minus, which a small class may each have only once or twice.
USUAL_CATEGORIES = 13
FEWEST_NAMES = 8
FEWEST_SERIAL_NUMBERS = 15
LOWEST_STUDENT_NUMBER = 10_000


class ColumnKind(StrEnum):
    NUMBERS = "numbers"  # perhaps with some words among them, such as "absent"
    CATEGORIES = "categories"
    ID_LIKE = "id-like"
    CONSTANT = "constant"  # or empty


class OutcomeError(ValueError):
    """A cell, at `place` in its column, says neither pass nor fail."""

    def __init__(self, place: int, cell: Cell) -> None:
        super().__init__("An outcome must be yes or no, pass or fail, or 1 or 0.")
        self.place, self.cell = place, cell


def read_cell(text: str, parse_number: Callable[[str], float] = float, *doubts: type[ValueError]) -> Cell:
    """A cell of a file as a number ("64%" is 64), as None ("NA", "-") or else as it is.

    Pass `Table.parse_number`, and in `doubts` those of its errors that must not turn a number into a word.
    """
    if meaning(text) is None:
        return None
    try:
        return parse_number(text.removesuffix("%").strip())
    except doubts:
        raise
    except ValueError:
        return text


def meaning(cell: Cell) -> Cell:
    """The same for cells that differ only in letter case, spacing or a full stop."""
    if isinstance(cell, str):
        text = " ".join(unicodedata.normalize("NFKC", cell).casefold().split()).removesuffix(".")
        return None if text in NO_VALUE else text
    return float(cell) if cell is not None and math.isfinite(cell) else None


def count_meanings(cells: Sequence[Cell]) -> Counter[Cell]:
    counts: Counter[Cell] = Counter()
    for cell, count in Counter(cells).items():
        counts[meaning(cell)] += count
    return counts


def column_kind(cells: Sequence[Cell]) -> ColumnKind:
    """Judge cells that have been through `read_cell`. A tick beside empty cells is a category, not a constant."""
    counts = count_meanings(cells)
    if len(counts) < 2:
        return ColumnKind.CONSTANT
    counts.pop(None, None)
    numbers = [value for value in counts if isinstance(value, float)]
    filled = counts.total()
    # A scale stays one even where most students were "absent".
    if 2 * sum(counts[number] for number in numbers) >= filled or len(numbers) > 2 * (len(counts) - len(numbers)):
        return ColumnKind.ID_LIKE if len(numbers) == filled and _are_serial(numbers) else ColumnKind.NUMBERS
    if len(counts) == filled >= FEWEST_NAMES or len(counts) > max(filled / 2, USUAL_CATEGORIES):
        return ColumnKind.ID_LIKE
    return ColumnKind.CATEGORIES


def read_outcome(cells: Sequence[Cell]) -> list[bool | None]:
    """Who passed, from yes/no, pass/fail, true/false or 1/0. An empty cell is None. Raises `OutcomeError`."""
    meanings = list(map(meaning, cells))
    for place, value in enumerate(meanings):
        if value is not None and value not in OUTCOMES:
            raise OutcomeError(place, cells[place])
    return [None if value is None else OUTCOMES[value] for value in meanings]


def _are_serial(numbers: list[float]) -> bool:
    """Whether numbers that all differ count the rows, or are long and of one length as student numbers are."""
    if len(numbers) < FEWEST_SERIAL_NUMBERS or not all(number.is_integer() for number in numbers):
        return False
    low, high = min(numbers), max(numbers)
    return high - low < 1.1 * len(numbers) or (low >= LOWEST_STUDENT_NUMBER and len(f"{low:.0f}") == len(f"{high:.0f}"))
