"""Measure the analysis of handout studies on simulated ones.

python -m benchmarks.handouts speed [--students N]
python -m benchmarks.handouts quality [--studies N]
python -m benchmarks.handouts pooling [--studies N]
python -m benchmarks.handouts steering [--studies N]
python -m benchmarks.handouts forecast [--studies N]

Set OPENBLAS_NUM_THREADS=1, as the product does.
"""

import argparse
import json
from dataclasses import dataclass
from typing import Self

import numpy as np

from benchmarks.measuring import peak_mb, timed
from eduadapt.trees.examples import Floats, Indices
from sequences.experiments import Rule, Student, Trial, Verdict, analyse, assign, weigh_evidence
from sequences.experiments.rules import Case

# By kind: the spread of the handouts' own effects, in points, and how two of the traits change them.
KINDS = {"nothing": 0.0, "handouts only": 2.5, "every cell": 2.5, "a few cells": 2.5, "a gradient": 1.5}
SIZES = ((60, 3), (300, 3), (300, 8), (2000, 8))
CLASS_SIZE = 30


@dataclass(frozen=True)
class World:
    """Levels are uneven and sometimes not given, classes differ, noise is heavy-tailed, and scores are capped."""

    shares: list[Floats]  # by trait, of its levels
    effects: list[Floats]  # by trait, levels × handouts
    abilities: list[Floats]  # by trait and level

    @classmethod
    def of(cls, kind: str, handouts: int, random: np.random.Generator, traits: int = 5) -> Self:
        sizes = [(3, 2, 4, 5)[trait % 4] for trait in range(traits)]
        effects = [np.zeros((size, handouts)) for size in sizes]
        for table in effects[:2]:
            if kind == "every cell":
                table += random.normal(0, 2, table.shape)
            elif kind == "a few cells":
                table += (random.random(table.shape) < 0.15) * random.normal(0, 6, table.shape)
            elif kind == "a gradient":
                table += np.outer(np.linspace(-1, 1, len(table)), random.normal(0, 2, handouts))
        effects[0] += random.normal(0, KINDS[kind], handouts)
        shares = [random.dirichlet([6] * size) for size in sizes]
        return cls(shares, effects, [random.normal(0, 2, size) for size in sizes])

    @property
    def handouts(self) -> list[str]:
        return [f"C{place + 1}" for place in range(self.effects[0].shape[1])]

    def people(self, count: int, random: np.random.Generator) -> Indices:
        return np.array([random.choice(len(shares), count, p=shares) for shares in self.shares]).T

    def truth(self, people: Indices) -> Floats:
        """People × handouts: the gain over a handout picked at random."""
        gains = np.sum([table[levels] for table, levels in zip(self.effects, people.T, strict=True)], axis=0)
        return np.asarray(gains - gains.mean(axis=1, keepdims=True))

    def teach(self, count: int, random: np.random.Generator, rule: Rule | None = None) -> list[Student]:
        """One class. Under a rule it is far ahead, and most of all the students with the first trait's first level."""
        people, name = self.people(count, random), random.random()
        named = [{trait: level for trait, level in _named(row).items() if random.random() > 0.03} for row in people]
        ability = random.normal(random.normal(50, 4), 10, count)
        ability += sum(table[levels] for table, levels in zip(self.abilities, people.T, strict=True))
        pretests = (ability + random.normal(0, 6, count)).clip(0, 100).tolist()
        chances = [rule.chances_for(levels) for levels in named] if rule else None
        drawn = assign(self.handouts, pretests, chances=chances, seed=int(random.integers(2**32)))
        gains = self.truth(people)[np.arange(count), [self.handouts.index(each.handout) for each in drawn]]
        gains += 8 + 6 * (people[:, 0] == 0) if rule else 0
        posttests = (ability + 5 + gains + 4 * random.standard_t(5, count)).clip(0, 100).tolist()
        rows = zip(drawn, named, pretests, posttests, strict=True)
        return [Student(each.handout, own, pre, post, name, chances=each.chances) for each, own, pre, post in rows]

    def study(self, count: int, random: np.random.Generator, rule: Rule | None = None) -> list[Student]:
        return [each for _ in range(count // CLASS_SIZE) for each in self.teach(CLASS_SIZE, random, rule)]


def _named(levels: Indices) -> dict[str, str]:
    return {f"trait {trait}": str(level) for trait, level in enumerate(levels.tolist())}


def quality(studies: int) -> None:
    print("kind, students, handouts: points lost (at random); personalised; one best (wrongly); ranges that hold")
    for kind in KINDS:
        for students, handouts in SIZES:
            rows = []
            for seed in range(studies):
                random = np.random.default_rng(seed)
                world = World.of(kind, handouts, random)
                found = weigh_evidence(Trial.from_students(world.study(students, random), world.handouts))
                people = world.people(2000, random)
                truth = world.truth(people)
                given = [world.handouts.index(found.rule.handout_for(_named(row))) for row in people]
                best, overall = truth.max(axis=1).mean(), dict(zip(world.handouts, truth.mean(axis=0), strict=True))
                named = found.verdict == Verdict.ONE_BEST
                wrong = (
                    named
                    and not found.as_good
                    and any(overall[each] >= overall[found.best] for each in overall.keys() - {found.best})
                )
                held = np.mean([each.low <= overall[each.handout] <= each.high for each in found.gains])
                rows.append(
                    [best - truth[np.arange(len(given)), given].mean(), best, bool(found.traits), named, wrong, held]
                )
            figures = "{:.2f} ({:.2f}); {:.0%}; {:.0%} ({:.0%}); {:.0%}".format(*np.mean(rows, axis=0))
            print(f"{kind}, {students}, {handouts}: {figures}", flush=True)


def pooling(studies: int) -> None:
    """Four rounds of 120 students, the last three drawn by the rule so far, against a comparison of plain means."""
    for kind in ("nothing", "every cell"):
        rows = []
        for seed in range(studies):
            random = np.random.default_rng(seed)
            world, rule = World.of(kind, 4, random), None
            students: list[Student] = []
            favourite = ""
            for _ in range(4):
                students += world.study(120, random, rule)
                found = weigh_evidence(trial := Trial.from_students(students, world.handouts))
                rule, favourite = found.rule, favourite or found.best
            place = world.handouts.index(favourite)
            truth = world.truth(world.people(5000, random))[:, place].mean()
            gain = next(each for each in found.gains if each.handout == favourite)
            means = np.bincount(trial.given, trial.posttest - trial.pretest) / np.bincount(trial.given)
            rows.append(
                [
                    gain.gain - truth,
                    means[place] - means.mean() - truth,
                    gain.low <= truth <= gain.high,
                    bool(found.traits),
                ]
            )
        line = "first favourite off by {:+.2f} points (plain means {:+.2f}); range holds {:.0%}; personalised {:.0%}"
        print(f"{kind}: {line.format(*np.mean(rows, axis=0))}", flush=True)


def steering(studies: int) -> None:
    """As `pooling`, by the rule of a pilot that is not pooled, beside even chances, which show shrinkage alone."""
    errors = []
    for seed in range(studies):
        random = np.random.default_rng(seed)
        world = World.of("every cell", 4, random)
        pilot, first = weigh_evidence(Trial.from_students(world.study(300, random))), world.study(120, random)
        truth = world.truth(world.people(5000, random))[:, world.handouts.index(pilot.best)].mean()
        for rule in (pilot.rule, Rule(world.handouts, [Case({}, [0.0] * 4, [1.0] * 4)])):
            found = weigh_evidence(Trial.from_students(first + world.study(360, random, rule)))
            errors.append(next(each.gain for each in found.gains if each.handout == pilot.best) - truth)
    for name, own in (("the pilot's rule", errors[::2]), ("even chances", errors[1::2])):
        print(f"{name}: favourite off by {np.mean(own):+.2f} points, standard error {np.std(own) / studies**0.5:.2f}")


def forecast(studies: int) -> None:
    """Enrol the further students that a study of 60 asks for. About half should then be settled."""
    asked, settled = [], []
    for seed in range(studies):
        random = np.random.default_rng(seed)
        world = World.of("handouts only", 3, random)
        students = world.study(60, random)
        if more := weigh_evidence(Trial.from_students(students)).more_students:
            students += world.study(more + CLASS_SIZE // 2, random)
            asked.append(more)
            settled.append(weigh_evidence(Trial.from_students(students)).verdict != Verdict.TOO_EARLY)
    print(
        f"{len(asked)} too early; they ask for a median of {np.median(asked):.0f}; {np.mean(settled):.0%} then settle"
    )


def speed(count: int) -> None:
    random = np.random.default_rng(0)
    world = World.of("every cell", 24, random, traits=12)
    students = world.study(count + CLASS_SIZE, random)[:count]
    seconds, stored = timed(lambda: json.dumps(analyse(Trial.from_students(students)).to_json()))
    peak = peak_mb()
    print(f"{count} students, 24 handouts, 12 traits, both methods: {seconds:.1f} s of CPU, {peak:.0f} MB at the peak,")
    print(f"{len(stored) / 1e6:.1f} MB stored")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("measure", choices=["speed", "quality", "pooling", "steering", "forecast"])
    parser.add_argument("--students", type=int, default=20_000)
    parser.add_argument("--studies", type=int, default=40)
    options = parser.parse_args()
    if options.measure == "speed":
        speed(options.students)
    else:
        {"quality": quality, "pooling": pooling, "steering": steering, "forecast": forecast}[options.measure](
            options.studies
        )


if __name__ == "__main__":
    main()
