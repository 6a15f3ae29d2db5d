"""What students may see of the tree of paths.

Former students are dealt, once, into cells of at least SMALLEST_GROUP. Every figure is about whole cells, and so is
every sum or difference of figures, whatever plans and profiles are tried.
"""

import numpy as np

from curricula.estimates.history import pair_numbers
from curricula.estimates.records import SMALLEST_GROUP, Indices, Mask

# The step after a path's last term.
END = -1


def shown_depths(steps: Indices) -> tuple[Indices, Indices]:
    """How many terms of each path are shown, and its cell, which is the node where that leaves it."""
    depths, cell = np.zeros((2, steps.shape[1]), dtype=np.int64)
    going = np.arange(steps.shape[1])
    for step in steps:
        shown, child = _split(cell[going], step[going] - END, step[going] != END)
        going = going[shown]
        cell[going] = cell.max(initial=0) + 1 + child[shown]
        depths[going] += 1
    return depths.astype(np.int16), cell


def shown_in_groups(cell: Indices, group: Indices) -> Mask:
    """Who counts in the tree of their group: those whose cell can be split by group."""
    return _split(cell, group, np.ones(len(cell), dtype=bool))[0]


def _split(whole: Indices, label: Indices, eligible: Mask) -> tuple[Mask, Indices]:
    """Whether each student's part of their whole may be shown, and that part's number.

    A part must be large enough, and so must what the shown parts leave of the whole. If it is not, the smallest of
    them is hidden with it.
    """
    first, part = pair_numbers(whole, label)
    sizes, parent = np.bincount(part), whole[first]
    shown = (sizes >= SMALLEST_GROUP) & eligible[first]
    left = np.bincount(parent, sizes * ~shown)[parent]
    exposing = np.flatnonzero(shown & (left > 0) & (left < SMALLEST_GROUP))
    exposing = exposing[np.argsort(sizes[exposing], kind="stable")]
    shown[exposing[np.unique(parent[exposing], return_index=True)[1]]] = False
    return shown[part], part
