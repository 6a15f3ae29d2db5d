"""Fit the item model by EM (Bock and Aitkin, 1981), with priors that the questions estimate for each other."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from assessment.routing.interface import Points, Scale
from assessment.routing.items import (
    IMPOSSIBLE,
    Array,
    Curves,
    ItemModel,
    ability_chances,
    ability_grid,
    normalise,
    shares_of,
)

MOST_LEVELS = 11
MOST_ROUNDS = 60
# Fitting ends when no question's expected share moves by more than this in a round.
SETTLED = 1e-3
# Slopes of classroom questions lie around 1, give or take 0.4. That belief weighs as much as a few questions.
USUAL_SLOPE = 1.0
USUAL_SLOPE_SPREAD = 0.4
USUAL_WEIGHT = 3.0
# Abilities may be skewed or fall in two camps. The normal curve weighs as much as this many students.
BELL_WEIGHT = 60


@dataclass(frozen=True)
class Pilot:
    """Results arranged for fitting."""

    shares: Array  # students × questions, 0 where not asked
    asked: Array  # students × questions, 0 or 1
    levels: Array  # questions × levels, padded with zeros
    counts: Array  # questions × levels: how many students earned each
    imagined: Array  # questions × levels: average students, added to pull a question towards the test's difficulty
    # Marks that bunch in mid-range need a steeper slope to tell as much as right or wrong does: this many times.
    units: Array

    @classmethod
    def of(cls, points: Points, scale: Scale) -> Self:
        shares = shares_of(points, np.array(scale.maxima, dtype=float))
        shares = shares[~np.isnan(shares).all(axis=1)]
        tallies = [_tally(column[~np.isnan(column)]) for column in shares.T]
        levels, counts, real = np.zeros((3, len(tallies), max(len(level) for level, _ in tallies)))
        for question, (level, count) in enumerate(tallies):
            levels[question, : len(level)], counts[question, : len(level)] = level, count
            real[question, : len(level)] = 1

        answers = counts.sum(axis=1) + 1
        mean = ((counts * levels).sum(axis=1) + 0.5) / answers
        variance = ((counts * levels**2).sum(axis=1) + 0.5) / answers - mean**2
        units = np.sqrt(mean * (1 - mean) / variance)
        # The strength of a beta prior with the mean and spread of the questions' difficulties.
        overall = mean.mean()
        strength = np.clip(overall * (1 - overall) / (mean.var() + 1e-9) - 1, 1, 4)
        imagined = real * overall**levels * (1 - overall) ** (1 - levels)
        imagined *= (strength / units**2 / imagined.sum(axis=1))[:, None]
        return cls(np.nan_to_num(shares), 1.0 - np.isnan(shares), levels, counts, imagined, units)


def _tally(shares: Array) -> tuple[Array, Array]:
    """One question's levels and their counts. Finer scores are split between the two nearest levels."""
    levels = np.unique(np.append(shares.round(9), [0, 1]))
    if len(levels) > MOST_LEVELS:
        levels = np.linspace(0, 1, MOST_LEVELS)
    position = np.interp(shares, levels, np.arange(len(levels)))
    return levels, np.maximum(1 - np.abs(position[:, None] - np.arange(len(levels))), 0).sum(axis=0)


def fit_items(points: Points, scale: Scale) -> ItemModel:
    pilot = Pilot.of(points, scale)
    abilities = ability_grid(len(scale.maxima))
    population = bell = normalise(-(abilities**2) / 2)[0]
    real = pilot.imagined > 0
    intercepts = np.where(real, np.log(np.where(real, pilot.counts + pilot.imagined, 1)), IMPOSSIBLE)
    centre, spread = USUAL_SLOPE, USUAL_SLOPE_SPREAD
    slopes = centre * pilot.units
    curves = Curves.of(pilot.levels, intercepts, slopes, abilities)

    for _ in range(MOST_ROUNDS):
        posterior = ability_chances(pilot.shares @ slopes, pilot.asked, curves, abilities, population)
        slope_steps, intercept_steps, errors = _newton_step(pilot, curves, posterior, abilities, slopes, centre, spread)
        slopes, intercepts = slopes + slope_steps, intercepts + intercept_steps

        relative = slopes / pilot.units
        centre = relative.mean()
        squares = ((relative - centre) ** 2 + errors / pilot.units**2).sum()
        spread = np.sqrt((squares + USUAL_WEIGHT * USUAL_SLOPE_SPREAD**2) / (len(slopes) + USUAL_WEIGHT))

        # Moving the students' mean and spread into the questions saves most rounds (Liu, Rubin and Wu, 1998).
        students = (posterior.sum(axis=0) + USUAL_WEIGHT * bell) / (len(posterior) + USUAL_WEIGHT)
        mean = students @ abilities
        deviation = np.sqrt(students @ (abilities - mean) ** 2)
        intercepts += slopes[:, None] * pilot.levels * mean
        slopes, centre = slopes * deviation, centre * deviation
        population = (posterior.sum(axis=0) + BELL_WEIGHT * bell) / (len(posterior) + BELL_WEIGHT)

        before, curves = curves, Curves.of(pilot.levels, intercepts, slopes, abilities)
        if (np.abs(curves.mean - before.mean) @ bell).max() < SETTLED:
            break
    return ItemModel(scale, pilot.levels, intercepts, slopes, abilities, population)


def _newton_step(
    pilot: Pilot, curves: Curves, posterior: Array, abilities: Array, slopes: Array, centre: float, spread: float
) -> tuple[Array, Array, Array]:
    """Return every question's step in slope and in intercepts, and the variance of its slope."""
    students = pilot.asked.T @ posterior  # questions × abilities
    students[:, len(abilities) // 2] += pilot.imagined.sum(axis=1)
    expected = curves.chances * students[:, None, :]
    precision = 1 / (spread * pilot.units) ** 2
    questions, levels = pilot.levels.shape

    gradient = np.empty((questions, 1 + levels))
    gradient[:, 0] = pilot.shares.T @ (posterior @ abilities) - (students * curves.mean) @ abilities
    gradient[:, 0] -= precision * (slopes - centre * pilot.units)
    gradient[:, 1:] = pilot.counts + pilot.imagined - expected.sum(axis=2)

    information = np.empty((questions, 1 + levels, 1 + levels))
    information[:, 0, 0] = (students * curves.variance) @ abilities**2 + precision
    information[:, 0, 1:] = (expected * (pilot.levels[:, :, None] - curves.mean[:, None, :])) @ abilities
    information[:, 1:, 0] = information[:, 0, 1:]
    # The small ridge pins the constant that could be added to all of a question's intercepts.
    diagonal = np.eye(levels) * (expected.sum(axis=2) + 1e-3)[:, :, None]
    information[:, 1:, 1:] = diagonal - expected @ curves.chances.transpose(0, 2, 1)

    covariance = np.linalg.inv(information)
    steps = (covariance @ gradient[:, :, None])[:, :, 0]
    steps /= np.maximum(np.abs(steps).max(axis=1, keepdims=True), 1)
    return steps[:, 0], steps[:, 1:], covariance[:, 0, 0]
