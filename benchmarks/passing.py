"""Measure pass prediction on simulated histories.

python -m benchmarks.passing speed [--students N] [--facts N]
python -m benchmarks.passing quality [--students N] [--facts N] [--histories N]
python -m benchmarks.passing chance [--students N] [--facts N] [--histories N]

Set OPENBLAS_NUM_THREADS=1, as the product does.
"""

import argparse
import json
from time import process_time

import numpy as np

from benchmarks.measuring import peak_mb
from eduadapt.portraits.prediction import Cell, Inputs, Method, Options
from eduadapt.portraits.prediction.inputs import Flags
from eduadapt.portraits.prediction.models import to_chance
from eduadapt.portraits.prediction.quality import auc
from eduadapt.portraits.prediction.training import train
from eduadapt.trees.examples import Floats

KINDS = ("one strong mark", "many weak facts", "shared ability", "steps and pairs")
NEW_STUDENTS = 2000


def simulate(kind: str, students: int, facts: int, seed: int) -> tuple[dict[str, list[Cell]], Flags, Floats]:
    """Marks, skewed counts, scales and categories, some missing; who passed; and their true chances."""
    random = np.random.default_rng(seed)
    ability = random.normal(size=students)
    loadings = random.uniform(0, 0.8 if kind == "shared ability" else 0.3, facts)
    hidden = np.outer(ability, loadings) + random.normal(size=(students, facts)) * np.sqrt(1 - loadings**2)
    first, second, third, fourth = hidden.T[:4]
    score = {
        "one strong mark": 2.5 * first + 0.5 * second + 0.4 * third,
        "many weak facts": hidden @ random.normal(0, 1.8 / np.sqrt(facts), facts),
        "shared ability": 1.8 * ability,
        "steps and pairs": 1.2 - 2.5 * (first < -0.5) - 2.5 * ((second < 0) & (third < 0)) + first * fourth,
    }[kind]
    truth = to_chance(score + 1.1)
    columns = {}
    for place, values in enumerate(hidden.T):
        levels = np.digitize(values, [-1, -0.3, 0.3, 1])
        shapes = [(60 + 15 * values).round(1), np.exp(1.5 + values).round(), levels, np.array([*"CAEBD"])[levels]]
        is_missing = random.random(students) < (0.1 if place % 3 == 2 else 0)
        columns[f"fact {place}"] = np.where(is_missing, np.array(None), shapes[place % 4].astype(object)).tolist()
    return columns, random.random(students) < truth, truth


def speed(students: int, facts: int, histories: int) -> None:
    columns, passed, _ = simulate("shared ability", students, facts, 0)
    start = process_time()
    training = train(Inputs.from_columns(columns), passed.tolist())
    stored = json.dumps(training.predictor.to_json())
    seconds, peak = process_time() - start, peak_mb()
    print(f"{students} students, {facts} facts, every method and the report: {seconds:.1f} s of CPU, {peak:.0f} MB")
    current, start = Inputs.from_columns({name: cells[:3000] for name, cells in columns.items()}), process_time()
    training.predictor.reasons(current)
    print(f"{len(stored) / 1e6:.1f} MB stored; reasons for {current.students}: {process_time() - start:.1f} s")


def quality(students: int, facts: int, histories: int) -> None:
    print("AUC and Brier score on new students; how often the ensemble's range holds that AUC, and beats chance")
    for kind in KINDS:
        figures: dict[str, list[tuple[float, float]]] = {}
        verdicts = []
        for seed in range(histories):
            columns, passed, truth = simulate(kind, students + NEW_STUDENTS, facts, seed)
            past = Inputs.from_columns({name: cells[:students] for name, cells in columns.items()})
            new = Inputs.from_columns({name: cells[students:] for name, cells in columns.items()})
            options, outcomes = Options(explain=False), passed[students:]
            trainings = {method: train(past, passed[:students].tolist(), method, options) for method in Method}
            chances = {method.value: np.array(each.predictor.predict(new)) for method, each in trainings.items()}
            for name, own in (chances | {"truth": truth[students:]}).items():
                figures.setdefault(name, []).append((auc(own, outcomes), ((own - outcomes) ** 2).mean()))
            found = trainings[Method.ENSEMBLE].report.quality
            verdicts.append((found.low <= figures[Method.ENSEMBLE][-1][0] <= found.high, found.beats_chance))
        means = ["{} {:.3f} {:.3f}".format(name, *np.mean(own, axis=0)) for name, own in figures.items()]
        print(f"{kind}: {', '.join(means)};", "{:.0%}, {:.0%}".format(*np.mean(verdicts, axis=0)), flush=True)


def chance(students: int, facts: int, histories: int) -> None:
    found = []
    for seed in range(histories):
        columns, passed, _ = simulate(KINDS[seed % len(KINDS)], students, facts, seed)
        shuffled = np.random.default_rng([seed, 1]).permutation(passed).tolist()
        found.append(train(Inputs.from_columns(columns), shuffled, options=Options(explain=False)).report.quality)
    aucs, margins = [each.auc for each in found], [each.auc - each.low for each in found]
    print(f"{sum(each.beats_chance for each in found)} of {histories} shuffled histories of {students} beat chance;")
    print(f"AUC {np.mean(aucs):.3f}, standard deviation {np.std(aucs):.3f}; ranges reach {np.mean(margins):.3f} below")


def main() -> None:
    measures = {"speed": speed, "quality": quality, "chance": chance}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("measure", choices=measures)
    parser.add_argument("--students", type=int, help="default: 30,000 for speed, and otherwise 60")
    parser.add_argument("--facts", type=int, help="default: 50 for speed, and otherwise 16")
    parser.add_argument("--histories", type=int, default=10)
    options = parser.parse_args()
    students, facts = (30_000, 50) if options.measure == "speed" else (60, 16)
    measures[options.measure](options.students or students, options.facts or facts, options.histories)


if __name__ == "__main__":
    main()
