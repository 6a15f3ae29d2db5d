"""Pick among questions, given what each would tell: with variety, touching every topic, and a passage at a time."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from assessment.routing.interface import Grouping
from assessment.routing.items import Array

Indexes = NDArray[np.intp]

# A student's leaning against a question takes up to this share off what it tells.
VARIETY = 0.3
# The best few questions are asked sooner or later, and their order hardly matters, so the first may vary more.
FIRST_VARIETY = 0.7
NO_QUESTION = -1


def leanings(seeds: Indexes, questions: int) -> Array:
    """Even draws from 0 to 1 (seeds × questions), by the SplitMix64 hash, so that no library upgrade moves them."""
    bits = (
        (seeds.astype(np.uint64)[:, None] << 24) + np.arange(1, questions + 1, dtype=np.uint64)
    ) * 0x9E3779B97F4A7C15
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB
    return np.asarray((bits ^ (bits >> 31)) / 2.0**64)


@lru_cache(maxsize=64)
def _membership(groups: tuple[tuple[int, ...], ...], questions: int) -> Array:
    """Questions × groups, with a last row of zeros that NO_QUESTION finds."""
    table = np.zeros((questions + 1, len(groups)))
    for group, members in enumerate(groups):
        table[list(members), group] = 1
    return table


@dataclass(frozen=True)
class Choice:
    """For each student."""

    question: Indexes
    # The most that any question still open would tell; negative when none is.
    best: Array
    owes_topic: NDArray[np.bool_]


def choose(tells: Array, met: Array, last: Indexes, leaning: Array, grouping: Grouping, enough: Array) -> Choice:
    """The tables are students × questions. `tells` is -1 for what cannot be asked, and `met` is 1 for what was shown.

    Topics are touched first: those questions are owed anyway, and asked early they count towards the stop. A student
    stays in a passage while one of its questions tells `enough`, and never comes back to it.
    """
    students, questions = tells.shape
    if grouping.passages:
        passages = _membership(grouping.passages, questions)
        here = passages[last] @ passages[:-1].T > 0
        tells = np.where((met @ passages[:-1] @ passages[:-1].T > 0) & ~here, -1, tells)
    variety = np.where(last == NO_QUESTION, FIRST_VARIETY, VARIETY)[:, None]
    wanted = appeal = np.where(tells < 0, -1, (tells + 1e-12) * (1 - variety * leaning))

    owes_topic = np.zeros(students, dtype=bool)
    if grouping.topics:
        topics = _membership(grouping.topics, questions)[:-1]
        touches = ((met @ topics == 0) @ topics.T) * (tells >= 0)
        owes_topic = touches.max(axis=1) > 0
        wanted = np.where(owes_topic[:, None], np.where(touches > 0, appeal * touches, -1), appeal)

    if grouping.passages:
        inside, wanted_inside = np.where(here, appeal, -1), np.where(here, wanted, -1)
        stays = np.where(here, tells, -1).max(axis=1) >= enough
        touches_here = owes_topic & (wanted_inside.max(axis=1) > 0)
        wanted = np.where(touches_here[:, None], wanted_inside, np.where(stays[:, None], inside, wanted))
    return Choice(wanted.argmax(axis=1), tells.max(axis=1), owes_topic)
