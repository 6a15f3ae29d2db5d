"""A programme's grade scale, and its calendar of terms."""

from collections.abc import Mapping
from dataclasses import dataclass

from curricula.estimates.records import Outcome

ROUNDING = 0.05


def grade_key(cell: str) -> str:
    """A grade without its case and spacing, whichever dash it was typed with."""
    return "".join(cell.upper().split()).replace("−", "-").replace("–", "-").replace("—", "-").removesuffix(".")


@dataclass(frozen=True)
class GradeScale:
    """`grades` gives the points of each named grade, best first. With none, grades are numbers. Higher is better."""

    grades: Mapping[str, float]
    lowest: float
    highest: float
    pass_mark: float

    def outcome(self, points: float) -> Outcome:
        return Outcome.PASSED if self.as_named(points) >= self.pass_mark else Outcome.FAILED

    def as_named(self, points: float) -> float:
        """The points of the grade that is meant: a registrar's 1.67 is the C- that the scale has as 1.7."""
        nearest = min(self.grades.values(), key=lambda each: abs(each - points), default=points)
        return nearest if abs(nearest - points) < ROUNDING else points

    def points_of(self, grade: str) -> float | None:
        """The points of a grade's name, or of a number on the scale. None for anything else."""
        key = grade_key(grade)
        if key in self.grades:
            return self.grades[key]
        try:
            points = float(key.removesuffix("%").replace(",", "."))
        except ValueError:
            return None
        return points if self.lowest <= points <= self.highest else None


_STEPS = {"+": 0.3, "": 0, "-": -0.3}
US_LETTERS = {
    letter + sign: min(round(points + step, 1), 4)
    for letter, points in zip("ABCD", (4, 3, 2, 1), strict=True)
    for sign, step in _STEPS.items()
} | {"F": 0}
SCALES = {
    "letters": GradeScale(US_LETTERS, 0, 4, 0.7),
    "s_to_e": GradeScale({"S": 4, "A": 4, "B": 3, "C": 2, "D": 0, "E": 0}, 0, 4, 2),
    "ten": GradeScale({}, 0, 10, 5),
    "per_cent": GradeScale({}, 0, 100, 50),
}


@dataclass(frozen=True)
class Calendar:
    """The terms of a year, called seasons and numbered from 0. Most students take nothing in an `optional` one."""

    seasons: tuple[str, ...] = ("Fall", "Spring")
    optional: frozenset[int] = frozenset()

    def season(self, term: int, first_season: int = 0) -> int:
        """The season of a student's own term 1, 2, 3..."""
        return (first_season + term - 1) % len(self.seasons)
