"""What a study recorded, as arrays."""

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from eduadapt.trees.examples import Floats, Indices

Levels = Mapping[str, str | None]
NOT_GIVEN = ""
# Beyond this many, a trait's rarest levels count as not given.
MOST_LEVELS = 20


class TrialError(ValueError):
    """A trial cannot be analysed, for the reason given."""


@dataclass(frozen=True)
class Student:
    handout: str
    levels: Levels = field(default_factory=dict)  # by trait; absent, None or empty where not given
    pretest: float | None = None
    posttest: float | None = None
    class_: Hashable = None  # anything that tells the pooled classes apart
    randomised: bool = True
    chances: Mapping[str, float] | None = None  # of every handout, when theirs was drawn; None where all were equal


@dataclass(frozen=True)
class Trial:
    handouts: tuple[str, ...]
    traits: dict[str, tuple[str, ...]]
    given: Indices  # each student's place in `handouts`
    levels: Indices  # students × traits: places among the trait's levels, and one past the last where not given
    pretest: Floats  # NaN where missing
    posttest: Floats
    strata: Indices  # students share a stratum if they were in one class and had the same chances
    randomised: NDArray[np.bool_]

    @classmethod
    def from_students(
        cls,
        students: Iterable[Student],
        handouts: Sequence[str] | None = None,
        traits: Mapping[str, Sequence[str]] | None = None,
    ) -> Self:
        """Handouts and traits that are not named are taken from the students. An unnamed level counts as not given."""
        rows = list(students)
        codes = tuple(dict.fromkeys([*(handouts or ()), *in_order({row.handout for row in rows})]))
        if not codes:
            raise TrialError("A study needs at least one handout.")
        if traits is None:
            names = dict.fromkeys(name for row in rows for name in row.levels)
            traits = {name: in_order({row.levels.get(name) or "" for row in rows} - {""}) for name in names}
        kept = {name: _commonest(named, [row.levels.get(name) for row in rows]) for name, named in traits.items()}
        levels = np.empty((len(rows), len(kept)), dtype=np.intp)
        for column, (name, named) in enumerate(kept.items()):
            levels[:, column] = _places([row.levels.get(name) for row in rows], named)
        strata = [(row.class_, _odds(row.chances, len(codes))) for row in rows]
        return cls(
            codes,
            kept,
            _places([row.handout for row in rows], codes),
            levels,
            np.array([row.pretest for row in rows], dtype=np.float64),
            np.array([row.posttest for row in rows], dtype=np.float64),
            _places(strata, list(dict.fromkeys(strata))),
            np.array([row.randomised for row in rows], dtype=bool),
        )

    def __len__(self) -> int:
        return len(self.given)

    def only(self, rows: Indices | NDArray[np.bool_]) -> Self:
        return replace(
            self,
            given=self.given[rows],
            levels=self.levels[rows],
            pretest=self.pretest[rows],
            posttest=self.posttest[rows],
            strata=np.unique(self.strata[rows], return_inverse=True)[1],
            randomised=self.randomised[rows],
        )

    def usable(self) -> Self:
        """The randomised students who have a posttest."""
        return self.only(self.randomised & np.isfinite(self.posttest))


def in_order(names: Iterable[str]) -> list[str]:
    """C2 comes before C10."""
    return sorted(names, key=lambda name: (re.sub(r"\d+", lambda digits: digits[0].zfill(20), name), name))


def _commonest(named: Sequence[str], values: list[str | None]) -> tuple[str, ...]:
    counts = Counter(values)
    common = set(sorted(named, key=lambda level: -counts[level])[:MOST_LEVELS])
    return tuple(level for level in dict.fromkeys(named) if level in common)


def _places(values: Sequence[Hashable], among: Sequence[Hashable]) -> Indices:
    places = {value: place for place, value in enumerate(among)}
    return np.array([places.get(value, len(among)) for value in values], dtype=np.intp)


def _odds(chances: Mapping[str, float] | None, handouts: int) -> Hashable:
    odds = frozenset((code, round(chance, 3)) for code, chance in (chances or {}).items() if chance)
    is_even = len(odds) == handouts and len({chance for _, chance in odds}) == 1
    return frozenset() if is_even else odds
