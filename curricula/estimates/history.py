"""Transcripts as arrays: in long columns for fitting, and a student to a row for forecasting."""

from array import array
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from operator import itemgetter
from typing import Any, Self

import numpy as np

from curricula.estimates.records import (
    DIMENSIONS,
    GRADED,
    Entry,
    Floats,
    Grading,
    Indices,
    Mask,
    Outcome,
    Retake,
    Status,
    Transcript,
)

COLUMNS = ("term", "subject", "credits", "points", "outcome")
# A sheet's matrices of every entry against every other hold about this many numbers.
SHEET_CELLS = 400_000


@dataclass(frozen=True)
class Sheet:
    """Entries that count, as (students, entries) arrays. A short transcript is padded with entries of no credits."""

    students: Indices
    term: Indices
    subject: Indices
    credits: Floats
    points: Floats  # NaN if planned
    outcome: Indices

    @cached_property
    def real(self) -> Mask:
        return self.credits > 0

    @cached_property
    def same_subject(self) -> Mask:
        return pairs_equal(self.subject) & self.real[:, :, None]

    @cached_property
    def follows(self) -> Mask:
        """Whether the second of two entries is a later attempt at the same subject."""
        return self.same_subject & (self.term[:, :, None] < self.term[:, None, :])

    def counted(self, retake: Retake, known: Mask, taken: Mask) -> Floats:
        """The credits that count, for each (student, variant of their plan, entry). `taken` has that shape too.

        Where the best attempt counts, a planned one stands in for all, and is worth at least the best so far.
        Where the last counts, of two in one term it is the better.
        """
        if retake != Retake.ALL:
            merit = np.where(known, self.points, np.inf)
            rank = np.lexsort((self.term, merit) if retake == Retake.BEST else (merit, self.term)).argsort()
            beats = self.same_subject & (rank[:, :, None] > rank[:, None, :])
            taken = taken & (taken.astype(np.float32) @ beats.astype(np.float32) == 0)
        return taken * self.credits[:, None]

    def gpa(self, retake: Retake) -> Floats:
        weights = self.counted(retake, self.real, self.real[:, None])[:, 0]
        return np.asarray((weights * self.points).sum(1) / weights.sum(1))


@dataclass(frozen=True)
class History:
    grading: Grading
    fields: Mapping[str, str]
    codes: list[str]
    # One for each student.
    status: Indices
    profiles: Floats  # (students, DIMENSIONS)
    # One for each entry, by student and then by term.
    student: Indices
    term: Indices
    subject: Indices  # into `codes`
    credits: Floats
    points: Floats  # NaN where there are none
    outcome: Indices

    @classmethod
    def of(cls, transcripts: Iterable[Transcript], grading: Grading, fields: Mapping[str, str] | None = None) -> Self:
        """Reads the transcripts once, so they may be streamed. A subject with no field takes its code's prefix."""
        codes: dict[str, int] = {}
        columns: list[array[Any]] = [array(kind) for kind in "iiddb"]
        status, sizes, profiles = [], [], array("d")
        for transcript in transcripts:
            entries = sorted((e for e in transcript.entries if e.outcome != Outcome.TRANSFERRED), key=itemgetter(0, 1))
            status.append(transcript.status)
            sizes.append(len(entries))
            profiles.extend([np.nan] * DIMENSIONS if transcript.profile is None else transcript.profile)
            if entries:
                terms, subjects, credits, points, outcomes = zip(*entries, strict=True)
                numbered = [codes.setdefault(code, len(codes)) for code in subjects]
                filled = [np.nan if each is None else each for each in points]
                cells: list[Iterable[Any]] = [terms, numbered, credits, filled, outcomes]
                for column, values in zip(columns, cells, strict=True):
                    column.extend(values)
        return cls(
            grading,
            fields or {},
            list(codes),
            np.array(status, dtype=np.int8),
            np.array(profiles).reshape(len(sizes), DIMENSIONS),
            np.repeat(np.arange(len(sizes), dtype=np.int32), sizes),
            *map(np.asarray, columns),
        )

    def __len__(self) -> int:
        return len(self.status)

    def where(self, kept: Mask) -> Self:
        """Only these entries. Students and subjects keep their numbers."""
        if kept.all():
            return self
        return replace(self, **{name: getattr(self, name)[kept] for name in ("student", *COLUMNS)})

    def of_students(self, students: Indices) -> Self:
        return self.where(np.isin(self.student, students))

    def graded(self) -> Self:
        return self.where(np.isin(self.outcome, GRADED) & ~np.isnan(self.points) & (self.credits > 0))

    @cached_property
    def sizes(self) -> Indices:
        return np.bincount(self.student, minlength=len(self))

    @cached_property
    def present(self) -> Indices:
        """The students who have entries."""
        return np.flatnonzero(self.sizes)

    @cached_property
    def final_gpa(self) -> Floats:
        """For each student; NaN if they have no grades, or are still studying."""
        gpa = np.full(len(self), np.nan)
        for sheet in self.graded().sheets():
            gpa[sheet.students] = sheet.gpa(self.grading.retake)
        return np.where(self.status == Status.STUDYING, np.nan, gpa)

    def term_numbers(self) -> Indices:
        """For each entry, a number that it shares with those of the same student and term."""
        starts: Mask = (np.diff(self.student, prepend=-1) != 0) | (np.diff(self.term, prepend=-1) != 0)
        return np.cumsum(starts) - 1

    def entries(self, student: int) -> list[Entry]:
        rows = slice(*np.searchsorted(self.student, np.array([student, student + 1], dtype=self.student.dtype)))
        columns = zip(*(getattr(self, name)[rows].tolist() for name in COLUMNS), strict=True)
        return [
            Entry(term, self.codes[subject], credits, None if np.isnan(points) else points, Outcome(outcome))
            for term, subject, credits, points, outcome in columns
        ]

    def sheets(self) -> Iterator[Sheet]:
        """Every student with entries, beside others with about as many."""
        starts = np.cumsum(self.sizes) - self.sizes
        waiting = self.present[np.argsort(-self.sizes[self.present], kind="stable")]
        while len(waiting):
            width = int(self.sizes[waiting[0]])
            students, waiting = np.split(waiting, [max(SHEET_CELLS // width**2, 1)])
            real = np.arange(width) < self.sizes[students, None]
            rows = starts[students, None] + np.arange(width) * real
            columns = {name: getattr(self, name)[rows] for name in COLUMNS}
            yield Sheet(students, **columns | {"credits": columns["credits"] * real})


def pairs_equal(values: Indices) -> Mask:
    """(students, entries) to (students, entries, entries)."""
    return np.asarray(values[:, :, None] == values[:, None, :])


def pair_numbers(first: Indices, second: Indices) -> tuple[Indices, Indices]:
    """Number the different pairs. Returns where each first occurs, and each one's number."""
    keys = first.astype(np.int64) * (int(second.max(initial=0)) + 1) + second
    _, where, numbers = np.unique(keys, return_index=True, return_inverse=True)
    return where, numbers


def folds(students: Indices, enough: int, count: int = 5) -> list[tuple[Indices, Indices]]:
    """Who is left out of training, and who of them is tested, in as many of the folds as it takes to test `enough`."""
    shuffled = np.random.default_rng(0).permutation(students)
    chosen = []
    for fold in range(count):
        left_out = shuffled[fold::count]
        if enough > 0 and len(left_out):
            chosen.append((left_out, left_out[:enough]))
        enough -= len(left_out)
    return chosen
