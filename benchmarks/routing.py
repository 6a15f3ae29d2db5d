"""Measure routing on simulated tests, or on tables of real results.

python -m benchmarks.routing speed [TABLE ...]
python -m benchmarks.routing accuracy [TABLE ...]
python -m benchmarks.routing learning [TABLE ...]
python -m benchmarks.routing skipping [TABLE ...]
"""

import argparse
import os
import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from time import process_time

import django
import numpy as np

from assessment.importing.points_table import read_points_table
from assessment.routing.adaptive import AdaptiveRouter
from assessment.routing.calibration import train_adaptive
from assessment.routing.estimates import Share, estimate_class, estimate_student
from assessment.routing.exposure import Exposure
from assessment.routing.fitting import fit_items
from assessment.routing.folds import complete, full_test_bands
from assessment.routing.interface import DEFAULT_AGREEMENT, Points, Scale, Steering
from assessment.routing.items import Array, ItemModel
from assessment.routing.replay import replay, would_get_wrong
from assessment.routing.steering import next_step
from assessment.routing.training import train_all

KINDS = ("plain", "guessing", "four skills", "two camps", "weak questions", "essays")
SIZES = ((25, 20), (120, 30), (1000, 100), (10_000, 100), (1000, 500))
DRAWS = 10
CLASS_SIZE = 40
# How many adaptive attempts have piled up each time that the quiz learns again.
PILES = (0, 100, 400, 1600)
SKIPS = 2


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
    start = process_time()
    work()
    return process_time() - start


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
        seconds(partial(next_step, router, {each: student[each] for each in result.asked[:count]}, Steering(seed)))
        for seed, (student, result) in enumerate(zip(students[:50], replay(router, students[:50]), strict=True))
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


def _draws(points: Points, scale: Scale) -> Iterator[tuple[AdaptiveRouter, Points]]:
    """A router learned from 120 students, with up to 400 others."""
    for seed in range(DRAWS):
        shuffled = np.random.default_rng(seed).permutation(points)
        yield train_adaptive(shuffled[:120], scale, DEFAULT_AGREEMENT), shuffled[120:][complete(shuffled[120:])[:400]]


def accuracy(name: str, points: Points) -> None:
    scale = even_bands(points)
    placed, covered, classes, exposures = [], [], [], []
    for router, students in _draws(points, scale):
        exposure = Exposure.of([each.asked for each in replay(router, students)], len(scale.maxima))
        exposures.append((exposure.first_questions, max(exposure.first), max(exposure.met)))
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
    openers, commonest, highest = np.mean(exposures, axis=0)
    raw, error, inside = np.mean(classes, axis=0).T
    print(
        f"{name}: agreement {agreed:.1%} (s.d. {np.std(placed, axis=0)[0]:.1%}), stated {stated:.1%},",
        f"{asked:.1f} of {len(scale.maxima)} questions; score in range {np.mean(covered):.0%};",
        f"{openers:.0f} first questions, the commonest for {commonest:.0%}; highest exposure {highest:.0%};",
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


def share_right(model: ItemModel) -> Array:
    """The share of each question's points that all students would earn."""
    return model.curves.mean @ model.population


def piling_up(points: Points, scale: Scale, piles: tuple[int, ...]) -> Iterator[tuple[AdaptiveRouter, Points]]:
    """After a pilot of one class, students take the quiz adaptively. Yield each router, and all that it was shown."""
    pilot, later = points[:CLASS_SIZE], points[CLASS_SIZE:]
    routed = later[:0]
    router = train_adaptive(pilot, scale, DEFAULT_AGREEMENT)
    for pile in piles:
        routed = np.concatenate([routed, as_asked(router, later[len(routed) : pile])])
        router = train_adaptive(pilot, scale, DEFAULT_AGREEMENT, routed=routed)
        yield router, np.concatenate([pilot, routed])


def learning(name: str, points: Points) -> None:
    """The truth is everyone's full results. The naive fit takes those who were asked a question for a fair sample.

    Error is the root mean square over questions and draws. Bias is that of each question's mean error over the draws,
    less what chance adds to it.
    """
    points = points[complete(points)]
    scale, piles = even_bands(points), tuple(pile for pile in PILES if CLASS_SIZE + pile + 400 <= len(points))
    truth, slopes = points.mean(axis=0) / scale.maxima, fit_items(points, scale).slopes
    errors, placed = [], []
    for seed in range(DRAWS):
        shuffled = np.random.default_rng(seed).permutation(points)
        students = shuffled[-400:]
        for router, seen in piling_up(shuffled, scale, piles):
            naive = np.nanmean(seen, axis=0) / scale.maxima
            errors.append((share_right(router.items) - truth, naive - truth, router.items.slopes - slopes))
            results = zip(replay(router, students), full_test_bands(students, scale), strict=True)
            placed.append(np.mean([(each.last.band == band, len(each.asked)) for each, band in results], axis=0))

    table = np.reshape(errors, (DRAWS, len(piles), 3, len(truth)))
    error = np.sqrt((table**2).mean(axis=(0, 3)))
    bias = np.sqrt((table.mean(axis=0) ** 2 - table.var(axis=0, ddof=1) / DRAWS).mean(axis=2).clip(0))
    for at, (agreed, asked) in enumerate(np.reshape(placed, (DRAWS, len(piles), 2)).mean(axis=0)):
        print(
            f"{name}, {piles[at]} adaptive: share right off by {error[at, 0]:.1%} (bias {bias[at, 0]:.1%}),",
            f"naive {error[at, 1]:.1%} (bias {bias[at, 1]:.1%}); slopes off by {error[at, 2]:.2f}",
            f"(bias {bias[at, 2]:.2f}); agreement {agreed:.1%} with {asked:.1f} questions",
        )


def band_if_skips_vanish(router: AdaptiveRouter, student: Array, seed: int) -> tuple[int, int]:
    """The band and length if a skipped question counted as not asked. The product never does this."""
    answers: dict[int, float] = {}
    skipped: list[int] = []
    dreaded = would_get_wrong(router, student)
    while (step := next_step(router, answers, Steering(seed), skipped)).question is not None:
        if dreaded[step.question] and len(skipped) < SKIPS:
            skipped.append(step.question)
        else:
            answers[step.question] = student[step.question]
    return step.band, len(answers)


def skipping(name: str, points: Points) -> None:
    scale = even_bands(points)
    ways = ("no skips", f"{SKIPS} strategic skips", f"{SKIPS} strategic skips, treated as not asked")
    draws = []
    for router, students in _draws(points, scale):
        outcomes = [
            *([(each.last.band, len(each.asked)) for each in replay(router, students, skips=n)] for n in (0, SKIPS)),
            [band_if_skips_vanish(router, student, seed) for seed, student in enumerate(students)],
        ]
        bands, lengths = np.transpose(outcomes, (2, 0, 1))
        truth = full_test_bands(students, scale)
        draws.append(np.mean([bands > truth, bands < truth, lengths], axis=2).T)
    for way, (high, low, asked) in zip(ways, np.mean(draws, axis=0), strict=True):
        print(f"{name}, {way}: {high:.1%} placed too high, {low:.1%} too low, {asked:.1f} questions")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    measures = {each.__name__: each for each in (speed, accuracy, learning, skipping)}
    parser.add_argument("measure", choices=measures)
    parser.add_argument("tables", nargs="*", type=Path)
    options = parser.parse_args()
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "eduadapt.settings")
    django.setup()

    measure = measures[options.measure]
    tests = [(path.name, read_points_table(path.read_bytes(), path.name).points) for path in options.tables]
    if not tests and measure is speed:
        tests = [("simulated", simulated_test(*size)) for size in SIZES]
    for name, points in tests or [(kind, simulated_test(2400, 30, kind, seed)) for seed, kind in enumerate(KINDS)]:
        measure(name, points)


if __name__ == "__main__":
    main()
