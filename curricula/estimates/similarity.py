"""The paper's personalised variant: who is like whom, from questionnaires or else from transcripts."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from curricula.estimates.history import History
from curricula.estimates.records import DIMENSIONS, GRADED, SMALLEST_GROUP, Floats, Indices

# Students are halved up to so many times, while each half keeps a tree's worth.
MOST_HALVINGS, SMALLEST_HALF = 3, 30


@dataclass(frozen=True)
class Similarity:
    """Groups are fixed, since two lists of nearest neighbours could differ by one person and give away their GPA."""

    codes: list[str]
    subject_profiles: Floats  # (codes, DIMENSIONS): its students' profiles, weighted by success; NaN if none is known
    mean_profile: Floats
    # A binary heap: from node i, a profile goes to 2i + 1 if it lies beyond the threshold, and else to 2i.
    directions: Floats
    thresholds: Floats

    @classmethod
    def learn(cls, history: History) -> Self | None:
        """None with too few questionnaires."""
        graded = history.graded()
        answered = history.profiles[graded.present]
        if (~np.isnan(answered)).any(1).sum() < SMALLEST_GROUP:
            return None
        by_subject = _means(graded.subject, len(history.codes), history.profiles, graded.student, _success(graded))
        mean = np.nansum(answered, 0) / (~np.isnan(answered)).sum(0).clip(1)
        found = cls(history.codes, by_subject, mean, np.zeros((1, DIMENSIONS)), np.zeros(1))
        profiles = found.profiles_of(history)[~np.isnan(history.final_gpa)]
        halvings = int(np.clip(np.log2(max(len(profiles), 1) / SMALLEST_HALF), 0, MOST_HALVINGS))
        directions, thresholds = np.zeros((2**halvings, DIMENSIONS)), np.zeros(2**halvings)
        node = np.ones(len(profiles), dtype=int)
        for each in range(1, 2**halvings):
            if len(here := profiles[node == each]) > 1:
                directions[each] = np.linalg.eigh(np.cov(here.T))[1][:, -1]
                thresholds[each] = np.median(here @ directions[each])
                node[node == each] = 2 * each + (here @ directions[each] > thresholds[each])
        return cls(history.codes, by_subject, mean, directions, thresholds)

    @cached_property
    def _by_code(self) -> dict[str, Floats]:
        return dict(zip(self.codes, self.subject_profiles, strict=True))

    def profiles_of(self, history: History) -> Floats:
        """Each student's own answers. For the rest, their subjects' profiles, weighted by their success in them."""
        unknown = np.full(DIMENSIONS, np.nan)
        by_subject = np.array([self._by_code.get(code, unknown) for code in history.codes]).reshape(-1, DIMENSIONS)
        # The choice of subjects speaks only for a student who has no success to weigh yet.
        estimated = _means(history.student, len(history), by_subject, history.subject, _success(history) + 1e-9)
        profiles = np.where(np.isnan(history.profiles), estimated, history.profiles)
        return np.where(np.isnan(profiles), self.mean_profile, profiles)

    def groups_of(self, history: History) -> Indices:
        profiles, node = self.profiles_of(history), np.ones(len(history), dtype=int)
        for _ in range(len(self.thresholds).bit_length() - 1):
            node = 2 * node + ((profiles * self.directions[node]).sum(1) > self.thresholds[node])
        return (node - len(self.thresholds)).astype(np.int8)


def _success(history: History) -> Floats:
    """The paper's success degree: the points above the bottom of the scale."""
    return np.where(np.isin(history.outcome, GRADED), np.nan_to_num(history.points - history.grading.lowest), 0).clip(0)


def _means(owner: Indices, owners: int, profiles: Floats, source: Indices, weights: Floats) -> Floats:
    """For each owner, the weighted mean of the profiles that its entries point to; NaN where none is known."""
    means = np.full((DIMENSIONS, owners), np.nan)
    for mean, values in zip(means, profiles.T, strict=True):
        counted = weights * ~np.isnan(values)[source]
        total = np.bincount(owner, counted, owners)
        np.divide(np.bincount(owner, counted * np.nan_to_num(values)[source], owners), total, mean, where=total > 0)
    return means.T.copy()
