"""Share subjects out among elective groups that overlap, so that none counts twice and the least is left short.

Subjects cannot be split, so this is bin covering. It is searched depth first, and bounded by Hall's condition: a set of
groups is short of at least what it needs less all the subjects that fit it. With equal credits that bound is exact.
"""

from collections.abc import Mapping, Sequence
from functools import lru_cache

import numpy as np

from curricula.estimates.records import Floats
from curricula.rules.book import Group

# With more overlapping groups than this, only some sets of them are tried for the bound.
MOST_FOR_ALL_SETS = 10
# Then the best found so far stands.
MOST_STEPS = 4000
TOLERANCE = 1e-6


def allocate(groups: tuple[Group, ...], credits: Mapping[str, float]) -> dict[str, int]:
    """The index of the group that each subject counts for, if any. Subjects that come first are used first."""
    found: dict[str, int] = {}
    for cluster in clusters(groups):
        found |= {code: cluster[at] for code, at in _search([groups[index] for index in cluster], credits).items()}
    return found


@lru_cache(256)
def clusters(groups: tuple[Group, ...]) -> list[list[int]]:
    """The indexes of groups that share subjects, directly or through others."""
    found: list[list[int]] = []
    for index, group in enumerate(groups):
        linked = [each for each in found if any(set(group.subjects) & set(groups[at].subjects) for at in each)]
        found = [each for each in found if each not in linked] + [
            sorted([index, *(at for each in linked for at in each)])
        ]
    return found


@lru_cache
def _sets(count: int) -> Floats:
    """One row of 0s and 1s for each set of groups, the empty set included."""
    if count <= MOST_FOR_ALL_SETS:
        return (np.arange(2**count)[:, None] >> np.arange(count) & 1).astype(float)
    single = np.eye(count)
    pairs = np.maximum(single[:, None], single)[np.triu_indices(count)]
    return np.vstack([np.zeros(count), pairs, 1 - pairs, np.ones(count)])


def _search(groups: Sequence[Group], credits: Mapping[str, float]) -> dict[str, int]:
    members = [set(group.subjects) for group in groups]
    codes = [code for code in credits if any(code in each for each in members)]
    if not codes:
        return {}
    # Groups counted in subjects are weighed in typical credits, so that all shortfalls are in one unit.
    typical = sorted(credits[code] for code in codes)[len(codes) // 2] or 1
    units = [1 if group.in_credits else typical for group in groups]
    # Subjects by groups.
    worth = np.array([[group.worth(credits[code]) for group in groups] for code in codes]) * units
    worth *= [[code in each for each in members] for code in codes]
    sets = _sets(len(groups))
    # Subjects + 1 by sets: the most that the subjects from each one on can give to each set.
    supply = np.cumsum([np.zeros(len(sets)), *((sets * row).max(axis=1) for row in worth[::-1])], axis=0)[::-1]

    def bound(position: int, needs: Floats) -> float:
        return round(float((sets @ needs - supply[position]).max()), 6)

    needs = np.array([group.amount for group in groups], dtype=float) * units
    stack: list[tuple[float, int, Floats, dict[str, int]]] = [(bound(0, needs), 0, needs, {})]
    seen: set[tuple[int, bytes]] = set()
    least, best = np.inf, {}
    while stack and (len(seen) < MOST_STEPS or least == np.inf):
        short, position, needs, chosen = stack.pop()
        if short >= least or (state := (position, needs.tobytes())) in seen:
            continue
        seen.add(state)
        if position == len(codes):
            least, best = short, chosen
            continue
        options = []
        for at in np.flatnonzero(worth[position] * needs > TOLERANCE).tolist():
            left = needs.copy()
            left[at] = max(left[at] - worth[position, at], 0)
            options.append((bound(position + 1, left), position + 1, left, chosen | {codes[position]: at}))
        options.sort(key=lambda option: option[0])
        stack += options[::-1] or [(bound(position + 1, needs), position + 1, needs, chosen)]
    return best
