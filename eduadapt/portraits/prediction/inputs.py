"""The table that models read, and how its cells become a matrix of numbers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from eduadapt.portraits.prediction.cells import Cell, count_meanings, meaning
from eduadapt.storing import Storable
from eduadapt.trees.examples import Indices

# Students × terms. Single precision, since that is what scikit-learn's trees compare.
Matrix = NDArray[np.float32]
Flags = NDArray[np.bool_]

UNKNOWN = ""
FEWEST_IN_LEVEL = 3
MOST_LEVELS = 30
LARGEST_NUMBER = 1e15


@dataclass(frozen=True)
class Inputs:
    """Named columns of numbers, text and None, with one cell for each student."""

    columns: Mapping[str, Sequence[Cell]]
    students: int

    @classmethod
    def from_columns(cls, columns: Mapping[str, Sequence[Cell]], students: int | None = None) -> Self:
        """Give `students` if there may be no columns. Text is never read as a number here: see `read_cell`."""
        students = len(next(iter(columns.values()), ())) if students is None else students
        if any(len(cells) != students for cells in columns.values()):
            raise ValueError("Every column must have one cell for each student.")
        return cls(columns, students)

    def cells(self, name: str) -> Sequence[Cell]:
        return self.columns[name] if name in self.columns else [None] * self.students


@dataclass(frozen=True)
class Term:
    """A column of the matrix: a fact's number or, with a level, whether the fact has that level."""

    column: str
    level: str | None  # as first written; UNKNOWN for an empty cell
    usual: float  # the median number, or the share with the level; it stands in for what training never saw


@dataclass(frozen=True)
class Encoding(Storable):
    """It is learnt without the outcomes, so every fold can share it. A column's number comes before its levels."""

    terms: list[Term]

    @cached_property
    def places(self) -> dict[str, Indices]:
        """Each column's terms."""
        names = np.array([term.column for term in self.terms], dtype=object)
        return {name: np.flatnonzero(names == name) for name in dict.fromkeys(names)}

    def encode(self, inputs: Inputs) -> Matrix:
        matrix = np.empty((inputs.students, len(self.terms)), dtype=np.float32)
        for name, places in self.places.items():
            matrix[:, places] = self.encode_column(name, inputs.cells(name))
        return matrix

    def encode_column(self, name: str, cells: Sequence[Cell]) -> Matrix:
        """An unseen category counts as the usual student's. An unseen word among numbers counts as an empty cell."""
        terms, levels = [self.terms[place] for place in self.places[name]], self._levels(name)
        distinct = {cell: row for row, cell in enumerate(dict.fromkeys(cells))}
        has_numbers = self.has_numbers(name)
        rows = np.zeros((len(distinct), len(terms)), dtype=np.float32)
        rows[:, 0] = terms[0].usual * has_numbers
        for cell, row in distinct.items():
            value = meaning(cell)
            if has_numbers and isinstance(value, float):
                rows[row, 0] = min(max(value, -LARGEST_NUMBER), LARGEST_NUMBER)
            elif (
                place := levels.get(meaning(_as_level(value)), levels.get(None) if has_numbers else None)
            ) is not None:
                rows[row, place] = 1
            else:
                rows[row] = [term.usual for term in terms]
        return rows[[distinct[cell] for cell in cells]]

    def has_numbers(self, name: str) -> bool:
        return self.terms[self.places[name][0]].level is None

    def unseen(self, name: str, cells: Sequence[Cell]) -> list[str]:
        """The words and categories among these cells that have no term."""
        known, has_numbers = {None, *self._levels(name)}, self.has_numbers(name)
        words = [_as_level(cell) for cell in dict.fromkeys(cells) if isinstance(cell, str) or not has_numbers]
        return [word for word in words if meaning(word) not in known]

    def _levels(self, name: str) -> dict[Cell, int]:
        levels = [self.terms[place].level for place in self.places[name]]
        return {meaning(level): place for place, level in enumerate(levels) if level is not None}


def learn_terms(name: str, cells: Sequence[Cell], *, has_numbers: bool) -> list[Term]:
    """Rare levels get no term, and count as unseen ones do."""
    counts = count_meanings(cells)
    terms = []
    if has_numbers:
        numbers = [value for value in counts if isinstance(value, float)]
        median = np.median(np.repeat(numbers, [counts.pop(number) for number in numbers]))
        terms.append(Term(name, None, float(median.clip(-LARGEST_NUMBER, LARGEST_NUMBER))))
    written = {meaning(cell): cell for cell in reversed(dict.fromkeys(cells))} | {None: UNKNOWN}
    common = sorted(counts, key=lambda value: (-counts[value], str(value)))[:MOST_LEVELS]
    return terms + [
        Term(name, _as_level(written[value]), counts[value] / len(cells))
        for value in common
        if counts[value] >= FEWEST_IN_LEVEL
    ]


def _as_level(cell: Cell) -> str:
    return UNKNOWN if cell is None else cell if isinstance(cell, str) else f"{cell:.15g}"
