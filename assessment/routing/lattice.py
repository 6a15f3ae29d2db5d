"""Totals move in steps, which a normal curve ignores. This finds where on that curve a needed total really lies."""

import numpy as np

from assessment.routing.items import Array, ItemModel

# One stray half mark does not change the step: up to this many scores may be expected to fall off it.
STRAY_SCORES = 0.25
# Heavy questions split the totals into clumps, unless the light ones vary by this share of the gap between them.
BLUR = 0.35


def normal_chance(z: Array) -> Array:
    """The normal distribution function, which NumPy lacks, in Page's (1977) logistic form."""
    return np.asarray(1 / (1 + np.exp(z * (-1.5976 - 0.070566 * z * z))))


class Lattice:
    """The steps of each student's remaining points: a fine one, and a coarse one where heavy questions remain."""

    def __init__(self, model: ItemModel, unasked: Array, posterior: Array) -> None:
        steps, off_step, scoring = model.point_steps
        self.step = self.gap = np.full(len(unasked), steps[0])
        if len(steps) == 1:
            return
        fits = unasked @ off_step < STRAY_SCORES * np.minimum(unasked @ scoring, 1)[:, None]
        self.step = np.where(fits, steps, steps[0]).max(axis=1)

        light = off_step > STRAY_SCORES * scoring[:, None]  # questions × steps
        mean = posterior @ model.cumulants[0].T
        variance = posterior @ model.mean_squares.T - mean**2
        deviations = np.sqrt(np.maximum((unasked * variance) @ light, 1e-12))
        clumps = (deviations < BLUR * steps) & (unasked @ ~light > 0)
        chosen = np.arange(len(unasked)), (clumps * steps).argmax(axis=1)
        self.gap = np.maximum(steps[chosen[1]], self.step)
        self.light_mean, self.light_deviation = ((unasked * mean) @ light)[chosen], deviations[chosen]

    def edge(self, needed: Array) -> Array:
        """The continuity correction: the point above which the curve's area is the chance of earning `needed`."""
        edge: Array = (np.ceil(needed / self.step) - 0.5) * self.step
        clumped = self.gap > self.step
        if not clumped.any():
            return edge
        # Higher clumps count in full, and the nearest counts as far as the light questions would carry it over.
        nearest = self.light_mean + np.round((edge - self.light_mean) / self.gap) * self.gap
        carried = normal_chance(((nearest - edge) / self.light_deviation).clip(-6, 6))
        return np.where(clumped, nearest + (0.5 - carried) * self.gap, edge)
