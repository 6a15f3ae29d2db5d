"""How few handouts will do. Both searches are branch and bound, and say so if they had to stop short."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np

from eduadapt.trees.examples import Floats, Indices
from sequences.experiments.trial import in_order

COVERS_LISTED = 200
MOST_COVER_WORK = 5_000_000
MOST_SET_STEPS = 3000


@dataclass(frozen=True)
class Covers:
    size: int
    count: int  # of the covers of that size
    sets: list[list[str]]  # the first `COVERS_LISTED` of them
    exact: bool  # if not, there may be more covers, or smaller ones


@dataclass(frozen=True)
class BestSet:
    handouts: list[str]
    gain: float  # in points per student, over handouts given at random
    given_up: float  # against giving every group its best
    exact: bool


def smallest_covers(groups: Iterable[Iterable[str]]) -> Covers:
    """Every smallest set of handouts that holds at least one of each group's. A group with none is left out."""
    sets = {frozenset(group) for group in groups} - {frozenset()}
    codes = in_order(frozenset().union(*sets))
    bits = {code: 1 << place for place, code in enumerate(codes)}
    found: list[int] = []
    size, work = len(codes), 0
    # Each entry holds the handouts chosen, and what each group that they miss may still be given.
    waiting = [(0, sorted(sum(bits[code] for code in group) for group in sets))]
    while waiting and (work < MOST_COVER_WORK or not found):
        chosen, missed = waiting.pop()
        missed.sort(key=int.bit_count)
        if chosen.bit_count() + _disjoint(missed) > size:
            continue
        if not missed:
            if chosen.bit_count() < size:
                size, found = chosen.bit_count(), []
            found.append(chosen)
            continue
        # A branch may not use what an earlier one chose, so no cover is found twice.
        barred, branches = 0, []
        for bit in _bits_of(missed[0]):
            rest = [group & ~barred for group in missed if not group & bit]
            if all(rest):
                branches.append((chosen | bit, rest))
            barred |= bit
            work += len(missed) + 10
        waiting += sorted(branches, key=lambda branch: -len(branch[1]))
    places = sorted([bit.bit_length() - 1 for bit in _bits_of(cover)] for cover in found)
    return Covers(size, len(found), [[codes[place] for place in each] for each in places[:COVERS_LISTED]], not waiting)


def _bits_of(mask: int) -> Iterator[int]:
    while mask:
        yield mask & -mask
        mask &= mask - 1


def _disjoint(groups: list[int]) -> int:
    """Groups that share no handout need one each."""
    taken = needed = 0
    for group in groups:
        if not group & taken:
            taken, needed = taken | group, needed + 1
    return needed


def best_sets(handouts: Sequence[str], gains: Floats, shares: Floats) -> list[BestSet]:
    """The best set of at most 1, 2, ... handouts, until nothing is given up. `gains` is groups × handouts."""
    worth = gains * shares[:, None]
    most, sets = float(worth.max(axis=1).sum()), []
    chosen: list[int] = []
    for size in count(1):
        chosen, exact = _best_set(worth, size, chosen)
        gain = float(worth[:, chosen].max(axis=1).sum())
        sets.append(BestSet([handouts[place] for place in sorted(chosen)], gain, most - gain, exact))
        if most - gain < 1e-9:
            break
    return sets


def _best_set(worth: Floats, size: int, smaller: list[int]) -> tuple[list[int], bool]:
    """A handout adds less the more there are already, so the largest single additions bound what a branch can reach."""
    worth = worth - worth.min(axis=1, keepdims=True)
    held = worth[:, smaller].max(axis=1, initial=0)
    best = [*smaller, int(np.maximum(worth, held[:, None]).sum(axis=0).argmax())]
    record = worth[:, best].max(axis=1).sum()
    waiting: list[tuple[list[int], Indices, float]] = [([], np.arange(worth.shape[1]), np.inf)]
    for _ in range(MOST_SET_STEPS):
        while waiting and waiting[-1][2] <= record + 1e-12:
            waiting.pop()
        if not waiting:
            return best, True
        chosen, open_, _bound = waiting.pop()
        held = worth[:, chosen].max(axis=1, initial=0)
        value, added = held.sum(), np.maximum(worth[:, open_] - held[:, None], 0).sum(axis=0)
        order = np.argsort(-added, kind="stable")
        open_, added, room = open_[order], added[order], size - len(chosen)
        if len(open_) and value + added[0] > record + 1e-12:
            best, record = [*chosen, int(open_[0])], value + added[0]
        for place in reversed(range(len(open_) if room > 1 else 0)):
            bound = value + added[place : place + room].sum()
            waiting.append(([*chosen, int(open_[place])], open_[place + 1 :], bound))
    return best, False
