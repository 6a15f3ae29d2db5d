"""Subjects nest in fields, and fields in families. What is too rare to stand alone is pooled in the level above."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Self

import numpy as np

from curricula.estimates.history import History, pair_numbers
from curricula.estimates.records import SMALLEST_GROUP, Indices, Mask

FAMILY, FIELD, SUBJECT = LEVELS = range(3)
# The group of whatever has none at a level. Its effects are zero.
NO_GROUP = 0
LAST_PART = re.compile(r"(?<=[^\W_])[\W_]+[^\W_]+$")
NUMBER = re.compile(r"(?<=[^\W\d_])\d+[^\W\d_]?$")
FIRST_PART = re.compile(r"[^\W_]*")


@lru_cache(maxsize=20_000)
def prefixes(code: str) -> tuple[str, str]:
    """The family and field that a code suggests: SCI and SCI-BIO for SCI-BIO-101, and MATH twice for MATH101."""
    field = LAST_PART.sub("", code)
    if field == code:
        field = NUMBER.sub("", code)
    return FIRST_PART.findall(field)[0], field


def names_of(code: str, fields: Mapping[str, str]) -> tuple[str, str, str]:
    """A subject's group at each level."""
    family, field = (fields[code],) * 2 if fields.get(code) else prefixes(code)
    return f"{FAMILY}{family}", f"{FIELD}{field}", f"{SUBJECT}{code}"


@dataclass(frozen=True)
class Groups:
    """The families, fields and subjects that have effects of their own, numbered together from 1."""

    names: list[str]
    fields: dict[str, str]

    @classmethod
    def learn(cls, history: History) -> tuple[Self, Indices, Mask]:
        """Also gives each entry's groups, as (levels, entries), and whether it may be learnt from.

        Entries fall into cells: a subject, the rest of a field, the rest of a family, and all the rest. Each cell
        holds a smallest group of students, so that no effect, and no difference of effects, is about fewer.
        """
        names, numbers = np.unique([names_of(code, history.fields) for code in history.codes], return_inverse=True)
        groups = numbers.reshape(-1, len(LEVELS)).T.astype(np.int32)[:, history.subject] + 1
        loose = np.arange(len(history.student))
        for level in reversed(LEVELS):
            first, _ = pair_numbers(history.student[loose], groups[level, loose])
            students = np.bincount(groups[level, loose[first]], minlength=len(names) + 1)
            loose = loose[students[groups[level, loose]] < SMALLEST_GROUP]
            groups[level, loose] = NO_GROUP
        usable = np.ones(len(history.student), dtype=bool)
        usable[loose] = len(np.unique(history.student[loose])) >= SMALLEST_GROUP
        used = np.bincount(groups.ravel(), minlength=len(names) + 1)[1:] > 0
        renumbered = np.concatenate([[NO_GROUP], np.cumsum(used)]).astype(np.int32)
        return cls(names[used].tolist(), dict(history.fields)), renumbered[groups], usable

    def __len__(self) -> int:
        return len(self.names) + 1

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {name: number for number, name in enumerate(self.names, start=1)}

    def find(self, codes: Sequence[str]) -> tuple[Indices, Indices]:
        """The codes' groups, as (levels, codes), and numbers that are equal within a field, be it known or not."""
        names = [names_of(code, self.fields) for code in codes]
        fields: dict[str, int] = {}
        return (
            np.array([[self._numbers.get(each[level], NO_GROUP) for each in names] for level in LEVELS]),
            np.array([fields.setdefault(each[FIELD], len(fields)) for each in names]),
        )
