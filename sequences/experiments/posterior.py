"""A Bayesian model of the posttest, drawn by Gibbs sampling, many chains at once.

    posttest = stratum + slope × pretest + Σ trait level + handout + Σ trait level × handout + noise

Each trait's level × handout effects, its cells, are all zero or else come from one of several priors, so the data
choose whether the trait matters, by how much, and whether in all cells or a few. Scales are in units of the spread that
stratum and pretest leave. The sampler reads only sums of squares and products, so a sweep's cost ignores the enrolment.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from eduadapt.trees.examples import Floats, Indices
from sequences.experiments.trial import Trial, TrialError

CHAINS, WARM_UP, KEPT = 24, 40, 60
MOST_CELLS = 4000
# A sweep's cost grows with the square of the cells, so a model with more than this many gets fewer chains.
MANY_CELLS, FEWER_CHAINS = 600, 8

# The spread of the handouts' effects, and of each trait's own, lies on this grid under a half-Cauchy prior.
SPREADS = np.geomspace(0.02, 4, 24)
SPREAD_PRIOR = np.log(SPREADS / (1 + (SPREADS / 0.3) ** 2))
VAGUE = 100.0

# A cell's effect is normal with one of these deviations. Each row of SHAPES is a prior: the share of cells with each.
DEVIATIONS = np.array([1e-4, 0.04, 0.12, 0.25, 0.5, 1.0, 2.0])
SHAPES = np.array(
    [
        [1, 0, 0, 0, 0, 0, 0],
        [0, 0, 1, 0, 0, 0, 0],
        [0, 0, 0, 1, 0, 0, 0],
        [0, 0, 0, 0, 1, 0, 0],
        [0, 0, 0, 0, 0, 0.8, 0.2],
        [0, 0.85, 0, 0, 0.15, 0, 0],
        [0, 0.85, 0, 0, 0, 0.15, 0],
        [0, 0.85, 0, 0, 0, 0, 0.15],
    ]
)
SHAPE_PRIOR = np.array([0.15, 0.2, 0.1, 0.03, 0.25, 0.22, 0.05])
# Beforehand it is even odds that any trait matters, and each further one halves the chance.
ANOTHER_TRAIT = 0.5


@dataclass(frozen=True)
class Posterior:
    """Effects are in test points, and sum to zero over the handouts."""

    overall: Floats  # draws × handouts, for the study's mix of students
    departures: list[Floats]  # for each trait, draws × levels × handouts: what knowing the level adds
    support: Floats  # for each trait, the chance that the handouts' effects depend on it
    noise: float  # the standard deviation that the model leaves


def draw_posterior(trial: Trial) -> Posterior:
    """Every student of `trial` must have a posttest."""
    sampler = _Sampler(trial)
    for _ in range(WARM_UP):
        sampler.sweep()
    effects, support, noise = [], [], []
    for _ in range(KEPT):
        sampler.sweep()
        effects.append(sampler.effects[:, sampler.handouts.start :].copy())
        support.append(sampler.support.mean(axis=0))
        noise.append(sampler.variance.mean())
    draws = np.concatenate(effects).reshape(sampler.chains * KEPT, -1, len(trial.handouts))
    draws -= draws.mean(axis=2, keepdims=True)
    draws *= sampler.unit
    overall, departures, start = draws[:, 0], [], 1
    for column, levels in enumerate(trial.traits.values()):
        cells = draws[:, start : (start := start + len(levels) + 1)]
        average = np.bincount(trial.levels[:, column], minlength=len(levels) + 1) / len(trial) @ cells
        overall += average
        cells -= average[:, None]
        departures.append(cells)
    return Posterior(overall, departures, np.mean(support, axis=0), sampler.unit * float(np.mean(noise)) ** 0.5)


class _Sampler:
    """Columns: two for the pretest, each trait's levels, the handouts, then each trait's cells."""

    def __init__(self, trial: Trial) -> None:
        self.random = np.random.default_rng(0)
        width, sizes = len(trial.handouts), [len(levels) + 1 for levels in trial.traits.values()]
        cells = width * (1 + sum(sizes))
        self.chains = FEWER_CHAINS if cells > MANY_CELLS else CHAINS
        if cells > MOST_CELLS:
            raise TrialError("There are too many handouts and traits to analyse together. Leave some traits out.")
        edges = np.cumsum([2, *sizes, width, *(size * width for size in sizes)]).tolist()
        blocks = [slice(*pair) for pair in pairwise(edges)]
        self.levels, self.handouts, self.cells = blocks[: len(sizes)], blocks[len(sizes)], blocks[len(sizes) + 1 :]
        self.base = slice(0, self.handouts.stop)
        codes = [*trial.levels.T, trial.given, *(trial.levels.T * width + trial.given)]
        self._summarise(trial, list(zip(blocks, codes, strict=True)), edges[-1])

        self.effects = np.zeros((self.chains, edges[-1]))
        self.prior = np.full((self.chains, edges[-1]), 0.1)  # each effect's variance
        self.prior[:, :2] = VAGUE**2
        self.variance = np.ones((self.chains, 1))  # of the noise
        self.matters = np.zeros((self.chains, len(sizes)), dtype=bool)
        self.support = np.zeros((self.chains, len(sizes)))

    def _summarise(self, trial: Trial, factors: list[tuple[slice, Indices]], columns: int) -> None:
        self.students, strata = len(trial), trial.strata
        self.sizes = np.bincount(strata).astype(np.float64)
        known = np.isfinite(trial.pretest)
        pretest = np.where(known, trial.pretest, 0)
        usual = np.bincount(strata, pretest) / np.maximum(np.bincount(strata, known), 1)
        pretest = np.where(known, pretest - usual[strata], 0)
        numbers = np.array([pretest / (pretest.std() or 1), ~known, trial.posttest])
        numbers -= np.array([np.bincount(strata, each) / self.sizes for each in numbers])[:, strata]
        covariates, outcome = numbers[:2], numbers[2]
        left = outcome - np.linalg.lstsq(covariates.T, outcome)[0] @ covariates
        freedom = self.students - len(self.sizes) - int(covariates.any(axis=1).sum())
        # With no spread to go by, the scores' own size stands in, so that nothing looks certain.
        spread = float(left @ left / freedom) ** 0.5 if freedom > 1 else 0
        self.unit = spread if spread > 1e-9 else float(trial.posttest.std() or abs(trial.posttest).max() / 5 or 1)
        outcome = outcome / self.unit

        self.total = float(outcome @ outcome)
        self.gram, self.sums = np.zeros((columns, columns)), np.zeros(columns)
        self.members = np.zeros((len(self.sizes), columns))  # strata × columns
        self.gram[:2, :2], self.sums[:2] = covariates @ covariates.T, covariates @ outcome
        for place, (block, codes) in enumerate(factors):
            size = block.stop - block.start
            self.sums[block] = np.bincount(codes, outcome, size)
            self.gram[:2, block] = [np.bincount(codes, each, size) for each in covariates]
            self.gram[block, :2] = self.gram[:2, block].T
            self.members[:, block] = _cross(strata, len(self.sizes), codes, size)
            for other, others in factors[: place + 1]:
                self.gram[block, other] = _cross(codes, size, others, other.stop - other.start)
                self.gram[other, block] = self.gram[block, other].T
        self.counts = self.gram.diagonal().copy()
        # From here on the products are taken within strata, which integrates the strata's effects out.
        self.gram -= (self.members.T / self.sizes) @ self.members

    def sweep(self) -> None:
        self._draw_base()
        self._draw_variance()
        # By stratum, the mean residual. It is redrawn once a sweep, and follows the cells in between.
        strata = self.random.normal(size=(self.chains, len(self.sizes))) * np.sqrt(self.variance / self.sizes)
        for trait, cells in enumerate(self.cells):
            before = self.effects[:, cells].copy()
            residual = self.sums[cells] - self.effects @ self.gram[cells].T + strata @ self.members[:, cells]
            self._draw_cells(trait, residual + before * self.counts[cells])
            strata -= (self.effects[:, cells] - before) @ self.members[:, cells].T / self.sizes
            self._slide(trait)
        for block in (*self.levels, self.handouts):
            effects = self.effects[:, block]
            fit = -effects.shape[1] * np.log(SPREADS) - (effects**2).sum(axis=1, keepdims=True) / (2 * SPREADS**2)
            fit += SPREAD_PRIOR
            self.prior[:, block] = SPREADS[self._choose(np.exp(fit - fit.max(axis=1, keepdims=True)).T), None] ** 2

    def _draw_base(self) -> None:
        base, rest = self.base, slice(self.base.stop, None)
        precision = self.gram[base, base] / self.variance[:, :, None]
        precision += np.eye(base.stop) / self.prior[:, base, None]
        pull = (self.sums[base] - self.effects[:, rest] @ self.gram[rest, base]) / self.variance
        jitter = np.linalg.cholesky(precision) @ self.random.normal(size=(self.chains, base.stop, 1))
        self.effects[:, base] = np.linalg.solve(precision, pull[:, :, None] + jitter)[:, :, 0]

    def _draw_variance(self) -> None:
        squares = self.total + ((self.effects @ self.gram - 2 * self.sums) * self.effects).sum(axis=1, keepdims=True)
        # The prior counts as two more students with the usual spread.
        self.variance = (squares + 2) / self.random.chisquare(self.students - len(self.sizes) + 2, (self.chains, 1))

    def _draw_cells(self, trait: int, residual: Floats) -> None:
        """A trait's cells share no student, so its prior can be drawn with their effects integrated out."""
        cells, traits = self.cells[trait], len(self.cells)
        pull, information = residual / self.variance, self.counts[cells] / self.variance
        variances = DEVIATIONS[:, None, None] ** 2
        narrowing = 1 + information * variances  # deviations × chains × cells
        fit = pull**2 / 2 * variances / narrowing
        likelihood = np.exp(np.maximum(fit - fit[-1], -600)) / np.sqrt(narrowing)
        evidence = (
            np.log(SHAPES @ likelihood.reshape(len(DEVIATIONS), -1)).reshape(len(SHAPES), self.chains, -1).sum(axis=2)
        )
        others = self.matters.sum(axis=1) - self.matters[:, trait]
        evidence[1:] += np.log(ANOTHER_TRAIT * (others + 1) / (traits - others) * SHAPE_PRIOR[:, None])
        weights = np.exp(evidence - evidence.max(axis=0))
        shape = self._choose(weights)
        self.support[:, trait], self.matters[:, trait] = 1 - weights[0] / weights.sum(axis=0), shape > 0
        self.prior[:, cells] = DEVIATIONS[self._choose(likelihood * SHAPES.T[:, shape, None])] ** 2
        self.effects[:, cells] = self._normal(pull, information + 1 / self.prior[:, cells])

    def _slide(self, trait: int) -> None:
        """Trade a row or column of cells against its main effect. The fit is unchanged, so other steps only creep."""
        block, shape = self.cells[trait], (self.chains, -1, self.handouts.stop - self.handouts.start)
        cells, prior = self.effects[:, block].reshape(shape), self.prior[:, block].reshape(shape)
        for main, axis in ((self.handouts, 1), (self.levels[trait], 2)):
            pull = (cells / prior).sum(axis=axis) - self.effects[:, main] / self.prior[:, main]
            shift = self._normal(pull, (1 / prior).sum(axis=axis) + 1 / self.prior[:, main])
            self.effects[:, main] += shift
            cells = cells - np.expand_dims(shift, axis)
        self.effects[:, block] = cells.reshape(self.chains, -1)

    def _normal(self, pull: Floats, precision: Floats) -> Floats:
        return np.asarray((pull + self.random.normal(size=pull.shape) * np.sqrt(precision)) / precision)

    def _choose(self, weights: Floats) -> Indices:
        """Places along the first axis, drawn in proportion to the weights."""
        running = np.tri(len(weights)) @ weights.reshape(len(weights), -1)
        passed = running[:-1] <= self.random.random(running.shape[1]) * running[-1]
        return np.asarray(passed.sum(axis=0).reshape(weights.shape[1:]))


def _cross(rows: Indices, height: int, columns: Indices, width: int) -> Indices:
    return np.bincount(rows * width + columns, minlength=height * width).reshape(height, width)
