"""Measure routing on simulated tests, or on tables of real results.

python -m benchmarks.routing speed [TABLE ...]
python -m benchmarks.routing accuracy [TABLE ...]
"""

import argparse
import os
import tracemalloc
from collections.abc import Callable
from functools import partial
from pathlib import Path
from time import perf_counter

import django
import numpy as np

from assessment.importing.points_table import read_points_table
from assessment.routing.adaptive import AdaptiveRouter
from assessment.routing.calibration import train_adaptive
from assessment.routing.estimates import Share, estimate_class, estimate_student
from assessment.routing.folds import complete, full_test_bands
from assessment.routing.interface import DEFAULT_AGREEMENT, Points, Scale
from assessment.routing.replay import replay
from assessment.routing.training import train_all

KINDS = ("plain", "guessing", "four skills", "two camps", "weak questions", "essays")
SIZES = ((25, 20), (120, 30), (1000, 100), (10_000, 100), (1000, 500))
DRAWS = 10
CLASS_SIZE = 40


def simulated_test(students: int, questions: int, kind: str = "plain", seed: int = 0) -> Points:
    """Full results. Only the plain kind follows the model that the adaptive method fits."""
    random = np.random.default_rng(seed)
    slopes, difficulties = random.lognormal(0.1, 0.35, questions), random.normal(-0.3, 1, questions)
    ability = random.normal(size=(students, 1))
    if kind == "four skills":
        ability = ability + random.normal(size=(students, 4))[:, np.arange(questions) % 4]
    if kind == "two camps":
        ability = ability / 2 + random.choice([-1, 1], (students, 1))
    chances = 1 / (1 + np.exp((difficulties - ability) * slopes * (0.5 if kind == "weak questions" else 1)))
    points: Points = 1.0 * (random.random(chances.shape) < (0.25 + 0.75 * chances if kind == "guessing" else chances))
    if kind == "essays":
        points *= random.choice([0.5, 1, 2.5], questions)
        points[:, :2] = (6 + 1.5 * ability + random.normal(0, 1.5, (students, 2))).clip(0, 10).round()
    return points


def even_bands(points: Points, bands: int = 3) -> Scale:
    """A scale whose bands hold about as many of these students each."""
    totals = points[complete(points)].sum(axis=1)
    cuts = np.unique(np.quantile(totals, np.arange(1, bands) / bands, method="higher"))
    return Scale(tuple(np.nanmax(points, axis=0).tolist()), tuple(cuts.tolist()))


def as_asked(router: AdaptiveRouter, points: Points) -> Points:
    """The results that these students would have left by taking the quiz adaptively."""
    seen = np.full(points.shape, np.nan)
    for row, result in enumerate(replay(router, points)):
        seen[row, result.asked] = points[row, result.asked]
    return seen


def seconds(work: Callable[[], object]) -> float:
    start = perf_counter()
    work()
    return perf_counter() - start


def speed(name: str, points: Points) -> None:
    scale = even_bands(points)
    training = seconds(lambda: train_all(points, scale))
    tracemalloc.start()
    router = train_all(points, scale).routers["adaptive"]
    megabytes = tracemalloc.get_traced_memory()[1] / 1e6
    tracemalloc.stop()

    assert isinstance(router, AdaptiveRouter)
    students = points[complete(points)[:300]]
    steps = [
        seconds(partial(router.step, {question: student[question] for question in result.asked[:count]}))
        for student, result in zip(students[:50], replay(router, students[:50]), strict=True)
        for count in range(len(result.asked) + 1)
    ]
    stored, seen = router.to_json(), as_asked(router, students)
    first = min(seconds(lambda: AdaptiveRouter.from_json(stored).step({})) for _ in range(5))
    report = min(seconds(lambda: estimate_class(router.items, seen, scale.maxima, _topics(scale))) for _ in range(5))
    print(
        f"{name}, {len(points)} × {len(scale.maxima)}: training {training:.1f} s in {megabytes:.0f} MB;",
        f"next question {np.median(steps) * 1e3:.2f} ms, or {first * 1e3:.2f} ms with loading the model;",
        f"class of {len(seen)} {report * 1e3:.1f} ms",
    )


def accuracy(name: str, points: Points) -> None:
    scale = even_bands(points)
    placed, covered, classes = [], [], []
    for seed in range(DRAWS):
        shuffled = np.random.default_rng(seed).permutation(points)
        router = train_adaptive(shuffled[:120], scale, DEFAULT_AGREEMENT)
        students = shuffled[120:][complete(shuffled[120:])[:400]]
        outcomes = [
            (result.last.band == band, result.last.confidence, len(result.asked))
            for result, band in zip(replay(router, students), full_test_bands(students, scale), strict=True)
        ]
        placed.append(np.mean(outcomes, axis=0))
        for student, result in zip(students, replay(router, students), strict=True):
            estimate = estimate_student(router.items, {question: student[question] for question in result.asked})
            covered.append(estimate.low - 1e-6 <= student.sum() <= estimate.high + 1e-6)
        classes.append(_class_errors(router, students[:CLASS_SIZE]))

    agreed, stated, asked = np.mean(placed, axis=0)
    raw, error, inside = np.mean(classes, axis=0).T
    print(
        f"{name}: agreement {agreed:.1%} (s.d. {np.std(placed, axis=0)[0]:.1%}), stated {stated:.1%},",
        f"{asked:.1f} of {len(scale.maxima)} questions; score in range {np.mean(covered):.0%};",
        f"class error by question {raw[0]:.1%} raw, {error[0]:.1%} estimated, in range {inside[0]:.0%};",
        f"by topic {raw[1]:.1%} raw, {error[1]:.1%} estimated, in range {inside[1]:.0%}",
    )


def _topics(scale: Scale) -> list[list[int]]:
    return [list(range(first, len(scale.maxima), 4)) for first in range(4)]


def _class_errors(router: AdaptiveRouter, points: Points) -> list[list[float]]:
    """For questions, then topics: the mean error of the raw share and of the estimate, and the range's coverage."""
    scale, seen = router.items.scale, as_asked(router, points)
    truth, raw, estimate = (
        estimate_class(model, table, scale.maxima, _topics(scale))
        for model, table in ((None, points), (None, seen), (router.items, seen))
    )

    def errors(*columns: list[Share]) -> list[float]:
        rows = [
            (abs(plain.value - true.value), abs(ours.value - true.value), ours.low <= true.value <= ours.high)
            for true, plain, ours in zip(*columns, strict=True)
            if plain.answers and ours.low < ours.high
        ]
        return list(np.mean(rows, axis=0))

    return [
        errors(truth.questions, raw.questions, estimate.questions),
        errors(truth.topics, raw.topics, estimate.topics),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=["speed", "accuracy"])
    parser.add_argument("tables", nargs="*", type=Path)
    options = parser.parse_args()
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "eduadapt.settings")
    django.setup()

    measure = speed if options.measure == "speed" else accuracy
    tests = [(path.name, read_points_table(path.read_bytes(), path.name).points) for path in options.tables]
    if not tests and measure is speed:
        tests = [("simulated", simulated_test(*size)) for size in SIZES]
    for name, points in tests or [(kind, simulated_test(2000, 30, kind, seed)) for seed, kind in enumerate(KINDS)]:
        measure(name, points)


if __name__ == "__main__":
    main()
