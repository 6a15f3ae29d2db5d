"""The paper's method: a tree of former students' subject sets, term by term.

A node is the students whose paths start alike, so the tree is kept as a table of paths and never built.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from hashlib import blake2b
from itertools import groupby
from math import sqrt
from typing import Self

import numpy as np
from numpy.typing import NDArray

from curricula.estimates.history import History, pair_numbers
from curricula.estimates.privacy import END, shown_depths, shown_in_groups
from curricula.estimates.records import (
    REACH,
    SMALLEST_GROUP,
    Entry,
    Floats,
    Gain,
    Grading,
    Indices,
    Mask,
    NoEstimateError,
    Outcome,
    Reason,
)

# A node's spread is pulled towards the whole tree's, as if by so many more students.
SPREAD_PULL = 5
Subjects = tuple[str, ...]


@dataclass(frozen=True)
class PathsEstimate:
    gpa: float  # the mean of those who share the longest start with the plan
    low: float  # an 80% range for one more such student
    high: float
    students: int
    shared_terms: int  # 0 for a lonely path, which gets the mean of everybody
    terms: int  # in the plan, not counting empty ones


@dataclass(frozen=True)
class Continuation:
    """It has not been checked against any rules."""

    shared_terms: int  # of the plan's terms that are not empty, these stay
    terms: list[Subjects]  # and these follow
    gpa: float
    students: int
    gain: Gain  # over the plan's own estimate


@dataclass(frozen=True)
class Branch:
    subjects: Subjects  # of one term, sorted; none at the root
    students: int
    gpa: float
    on_plan: bool
    children: list["Branch"]  # the plan's own first, then the largest


@dataclass(frozen=True)
class Paths:
    grading: Grading
    codes: list[str]
    # The different sets of subjects, in order of their keys. Set i is subjects[starts[i] : starts[i + 1]].
    keys: NDArray[np.uint64]
    starts: Indices
    subjects: Indices
    # One for each former student.
    steps: Indices  # (terms, students): a set, or END
    gpa: Floats
    group: Indices  # of similar profiles
    shown_depth: Indices
    shown_in_group: Mask

    @classmethod
    def learn(cls, history: History, groups: Indices) -> Self:
        former = np.flatnonzero(~np.isnan(history.final_gpa))
        taken = history.of_students(former)
        first, _ = pair_numbers(taken.term_numbers(), taken.subject)
        term, subject = taken.term_numbers()[first], taken.subject[first]
        sizes = np.bincount(term)
        starts = np.cumsum(sizes) - sizes
        sums = np.add.reduceat(np.array([_key([code]) for code in history.codes], dtype=np.uint64)[subject], starts)
        keys, example, step = np.unique(sums, return_index=True, return_inverse=True)
        ends = np.cumsum(sizes[example])
        copied = np.repeat(starts[example] - ends + sizes[example], sizes[example]) + np.arange(sizes[example].sum())
        student = np.searchsorted(former, taken.student[first][starts])
        depth = np.arange(len(student)) - np.searchsorted(student, student)
        steps = np.full((depth.max(initial=0) + 1, len(former)), END, dtype=np.int32)
        steps[depth, student] = step
        shown_depth, cell = shown_depths(steps)
        return cls(
            history.grading,
            history.codes,
            keys,
            np.concatenate([[0], ends]).astype(np.int32),
            subject[copied].astype(np.min_scalar_type(len(history.codes))),
            steps,
            history.final_gpa[former],
            groups[former],
            shown_depth,
            shown_in_groups(cell, groups[former]),
        )

    def tree(self, *, for_student: bool, group: int | None = None) -> "PathTree":
        """For a student, it stops wherever a figure, or a difference of figures, would be about too few people.

        Raises `NoEstimateError`.
        """
        members = np.arange(len(self.gpa))
        if group is not None:
            members = members[(self.group == group) & (self.shown_in_group | (not for_student))]
        if len(members) < (SMALLEST_GROUP if for_student else 1):
            raise NoEstimateError(Reason.TOO_FEW_STUDENTS)
        return PathTree(self, members, for_student)

    def steps_of(self, plan: Sequence[Entry]) -> list[int | None]:
        """The set of each term that is not empty; None for one that nobody took."""
        taken = sorted({entry[:2] for entry in plan if entry.outcome != Outcome.TRANSFERRED})
        keys = [np.uint64(_key([code for _, code in term])) for _, term in groupby(taken, key=lambda each: each[0])]
        found = np.searchsorted(self.keys, keys).clip(max=len(self.keys) - 1).tolist()
        return [step if self.keys[step] == key else None for step, key in zip(found, keys, strict=True)]

    def subjects_of(self, step: int) -> Subjects:
        return tuple(sorted(self.codes[each] for each in self.subjects[self.starts[step] : self.starts[step + 1]]))


@dataclass(frozen=True)
class PathTree:
    paths: Paths
    members: Indices
    for_student: bool

    def without(self, member: int) -> Self:
        return replace(self, members=self.members[self.members != member])

    def estimate(self, plan: Sequence[Entry]) -> PathsEstimate:
        steps = self.paths.steps_of(plan)
        depth, node = self._follow(steps)
        gpa, clip = float(self.paths.gpa[node].mean()), self.paths.grading.clip
        reach = REACH * sqrt(self._variance(node) * (1 + 1 / len(node)))
        return PathsEstimate(gpa, clip(gpa - reach), clip(gpa + reach), len(node), depth, len(steps))

    def best_continuation(self, plan: Sequence[Entry], keep: int | None = None) -> Continuation | None:
        """From the longest start shared with the plan, take the most successful branch at each term.

        With `keep`, start after exactly so many of the plan's terms, such as those already studied.
        None if nobody went on from there.
        """
        steps = self.paths.steps_of(plan)
        (shared, node), own = self._follow(steps[:keep]), self._follow(steps)[1]
        terms: list[Subjects] = []
        rivals = 0
        while len((children := self._children(node, shared + len(terms)))[0]):
            found, _, means = children
            step, rivals = found[means.argmax()], rivals + len(found)
            node = self._child(node, shared + len(terms), step)
            terms.append(self.paths.subjects_of(step))
        if not terms or shared < len(steps[: keep or 0]):
            return None
        gpa = float(self.paths.gpa[node].mean())
        change = gpa - float(self.paths.gpa[own].mean())
        error = sqrt(self._variance(node) / len(node) + self._variance(own) / len(own))
        # The best of many branches looks good by chance alone, by up to about so many standard errors.
        noise = error * (REACH + sqrt(2 * np.log(rivals - len(terms) + 1)))
        worthwhile = change > max(noise, self.paths.grading.smallest_gain)
        return Continuation(
            shared, terms, gpa, len(node), Gain(change, change - noise, change + REACH * error, worthwhile)
        )

    def outline(self, plan: Sequence[Entry] = (), *, widest: int = 4, most: int = 40) -> Branch:
        """The tree for drawing: the plan's own path, and the `widest` largest branches of a node, to `most` in all."""
        steps = self.paths.steps_of(plan)
        root = Branch((), len(self.members), float(self.paths.gpa[self.members].mean()), bool(plan), [])
        waiting = [(root, self.members, 0)]
        for parent, node, depth in waiting:
            own = steps[depth] if parent.on_plan and depth < len(steps) else None
            for step, size, gpa in self._largest(node, depth, own, widest):
                if step == own or len(waiting) < most:
                    parent.children.append(Branch(self.paths.subjects_of(step), size, gpa, step == own, []))
                    waiting.append((parent.children[-1], self._child(node, depth, step), depth + 1))
        return root

    def _largest(self, node: Indices, depth: int, own: int | None, count: int) -> Iterator[tuple[int, int, float]]:
        steps, sizes, means = self._children(node, depth)
        for each in np.lexsort((-sizes, steps != own))[:count]:
            yield int(steps[each]), int(sizes[each]), float(means[each])

    def _follow(self, steps: list[int | None]) -> tuple[int, Indices]:
        node = self.members
        for depth, step in enumerate(steps):
            if step is None or not len(child := self._child(node, depth, step)):
                return depth, node
            node = child
        return len(steps), node

    def _next_steps(self, node: Indices, depth: int) -> Indices:
        if depth >= len(self.paths.steps):
            return np.full(len(node), END)
        steps = self.paths.steps[depth][node]
        return np.where(self.paths.shown_depth[node] > depth, steps, END) if self.for_student else steps

    def _child(self, node: Indices, depth: int, step: int) -> Indices:
        return node.compress(self._next_steps(node, depth) == step)

    def _children(self, node: Indices, depth: int) -> tuple[Indices, Indices, Floats]:
        """Their sets, sizes and mean GPAs."""
        steps, child, sizes = np.unique(self._next_steps(node, depth), return_inverse=True, return_counts=True)
        means = np.bincount(child, self.paths.gpa[node]) / sizes
        return steps[steps != END], sizes[steps != END], means[steps != END]

    @cached_property
    def _whole_variance(self) -> float:
        """A tree of one or two says little of the spread, so it starts from an eighth of the scale."""
        gpa, grading = self.paths.gpa[self.members], self.paths.grading
        return float(gpa.var() + ((grading.highest - grading.lowest) / 8) ** 2 / len(gpa))

    def _variance(self, node: Indices) -> float:
        squares = float(self.paths.gpa[node].var()) * len(node)
        return (squares + SPREAD_PULL * self._whole_variance) / (len(node) - 1 + SPREAD_PULL)


def _key(codes: list[str]) -> int:
    """Stands for a set of subjects. It is a sum, so that whole columns of sets are keyed at once."""
    return sum(int.from_bytes(blake2b(code.encode(), digest_size=8).digest()) for code in codes) % 2**64
