"""The default method: what the posterior says, in the teacher's terms."""

from dataclasses import dataclass
from enum import StrEnum
from itertools import product
from math import prod

import numpy as np
from numpy.typing import NDArray

from eduadapt.trees.examples import Floats, Indices
from sequences.experiments.certainty import judge, students_needed
from sequences.experiments.covers import BestSet, best_sets
from sequences.experiments.posterior import Posterior, draw_posterior
from sequences.experiments.rules import Case, Rule
from sequences.experiments.trial import Trial

RANGE = 0.95
# A rule starts to personalise when a trait has this much support. Further traits need only be likelier than not.
FIRST_SUPPORT, FURTHER_SUPPORT = 0.7, 0.5
# A trait must also add this share of the noise's standard deviation to the average student's score.
LEAST_BENEFIT = 0.005
MOST_CASES = 1500
# With fewer students than this to compare, nothing is concluded.
LEAST_STUDENTS = 10


class Verdict(StrEnum):
    TOO_EARLY = "too_early"  # see `more_students`; `best` leads so far
    ONE_BEST = "one_best"  # `best` is best for everyone, or ties with `as_good`
    DEPENDS = "depends"  # on `traits`; see `groups`


@dataclass(frozen=True)
class Gain:
    """Posttest points over a handout picked at random, with a 95% range."""

    handout: str
    students: int  # whose results count
    gain: float
    low: float
    high: float
    chance_best: float


@dataclass(frozen=True)
class Group:
    levels: dict[str, str]  # by trait; empty where the rule does not personalise
    students: int
    handout: str
    gains: list[Gain]  # best first


@dataclass(frozen=True)
class Evidence:
    verdict: Verdict
    students: int  # randomised, with a posttest
    best: str  # the one handout to give everyone
    as_good: list[str]  # others known to differ from it by next to nothing
    more_students: int | None  # only when it is too early
    traits: list[str]  # that the rule depends on, best supported first
    support: dict[str, float]  # by trait, the chance that the handouts' effects depend on it
    gains: list[Gain]  # over all students, best first
    groups: list[Group]  # one for each combination of the levels of `traits`
    best_sets: list[BestSet]  # of at most 1, 2, ... handouts; the last gives up nothing
    rule: Rule


def weigh_evidence(trial: Trial) -> Evidence:
    trial = trial.usable()
    posterior = draw_posterior(trial) if len(trial) else _no_results(trial)
    # A handout that nobody has tried is never recommended over one that somebody has.
    tried = np.isin(np.arange(len(trial.handouts)), trial.given) | (not len(trial))
    comparable = _comparable(trial) >= LEAST_STUDENTS
    columns = _personalising(trial, posterior, tried) if comparable else []
    names = list(trial.traits)

    cases, groups = [], []
    for places in product(*([*np.unique(_known(trial, column)).tolist(), None] for column in columns)):
        asked = [(column, place) for column, place in zip(columns, places, strict=True) if place is not None]
        draws = posterior.overall + sum(posterior.departures[column][:, place] for column, place in asked)
        levels = {names[column]: trial.traits[names[column]][place] for column, place in asked}
        means = draws.mean(axis=0)
        merits = np.where(tried, means, np.minimum(means, means[tried].max() - 1e-3 * posterior.noise))
        cases.append(Case(levels, _rounded(merits), _rounded(_errors(draws))))
        if len(asked) == len(columns):
            members = trial.given[(trial.levels[:, columns] == np.array(places, dtype=np.intp)).all(axis=1)]
            gains = _gains(trial, draws, np.bincount(members, minlength=len(tried)), merits)
            groups.append((Group(levels, len(members), gains[0].handout, gains), merits))

    overall = _gains(
        trial, posterior.overall, np.bincount(trial.given, minlength=len(tried)), np.array(cases[-1].merits)
    )
    settled, ties = judge(np.array([cases[-1].merits]), np.atleast_2d(np.cov(posterior.overall.T)), posterior.noise)
    is_known = len(tried) == 1 or (comparable and tried.all() and settled[0])
    verdict = Verdict.DEPENDS if columns else Verdict.ONE_BEST if is_known else Verdict.TOO_EARLY
    # One more student is shared among the groups, since the next class may have what this one lacked.
    sizes = np.array([group.students + 1 / len(groups) for group, _ in groups])
    return Evidence(
        verdict=verdict,
        students=len(trial),
        best=overall[0].handout,
        as_good=[trial.handouts[place] for place in np.flatnonzero(ties[0]) if verdict == Verdict.ONE_BEST],
        more_students=students_needed(posterior.overall, posterior.noise) if verdict == Verdict.TOO_EARLY else None,
        traits=[names[column] for column in columns],
        support=dict(zip(names, posterior.support.tolist(), strict=True)),
        gains=overall,
        groups=[group for group, _ in groups],
        best_sets=best_sets(trial.handouts, np.array([merits for _, merits in groups]), sizes / sizes.sum()),
        rule=Rule(list(trial.handouts), sorted(cases, key=lambda case: -len(case.levels))),
    )


def _no_results(trial: Trial) -> Posterior:
    """A usual spread of effects on a test out of 100, the same for every handout."""
    half = np.random.default_rng(0).normal(0, 3, (2000, len(trial.handouts)))
    half -= half.mean(axis=1, keepdims=True)
    return Posterior(np.concatenate([half, -half]), [], np.zeros(len(trial.traits)), 10.0)


def _comparable(trial: Trial) -> int:
    """The students whose stratum holds more than one handout."""
    pairs = np.unique(trial.strata * len(trial.handouts) + trial.given)
    return int((np.bincount(pairs // len(trial.handouts))[trial.strata] > 1).sum())


def _known(trial: Trial, column: int) -> Indices:
    levels = trial.levels[:, column]
    return np.asarray(levels[levels < len(list(trial.traits.values())[column])])


def _personalising(trial: Trial, posterior: Posterior, tried: NDArray[np.bool_]) -> list[int]:
    """The traits that the data support, and that change enough students' handouts to be worth asking about."""
    if posterior.support.max(initial=0) < FIRST_SUPPORT:
        return []
    columns: list[int] = []
    for column in np.argsort(-posterior.support, kind="stable").tolist():
        cases = prod(len(np.unique(_known(trial, each))) + 1 for each in [*columns, column])
        if posterior.support[column] >= FURTHER_SUPPORT and cases <= MOST_CASES:
            columns.append(column)
    # By trait, what it adds for each level. The rule knows nothing of a level that was not given.
    added = {column: posterior.departures[column].mean(axis=0)[:, tried] for column in columns}
    for table in added.values():
        table[-1] = 0
    overall = posterior.overall.mean(axis=0)[None, tried]

    def worth(used: list[int]) -> float:
        return float((overall + sum(added[each][trial.levels[:, each]] for each in used)).max(axis=1).mean())

    for column in columns[::-1]:
        rest = [each for each in columns if each != column]
        if worth(columns) - worth(rest) < LEAST_BENEFIT * posterior.noise:
            columns = rest
    return columns if posterior.support[columns].max(initial=0) >= FIRST_SUPPORT else []


def _gains(trial: Trial, draws: Floats, counts: Indices, merits: Floats) -> list[Gain]:
    low, high = np.quantile(draws, [(1 - RANGE) / 2, (1 + RANGE) / 2], axis=0)
    wins = np.bincount(draws.argmax(axis=1), minlength=len(counts)) / len(draws)
    figures = np.array([draws.mean(axis=0), low, high, wins]).T
    order = np.argsort(-np.array(_rounded(merits)), kind="stable")
    return [Gain(trial.handouts[place], int(counts[place]), *_rounded(figures[place])) for place in order]


def _errors(draws: Floats) -> Floats:
    """Errors that, taken as independent, give the differences between handouts about their true spread."""
    handouts = draws.shape[1]
    return np.asarray(draws.std(axis=0) * (handouts / max(handouts - 1, 1)) ** 0.5)


def _rounded(values: Floats) -> list[float]:
    return list(values.round(6).tolist())
