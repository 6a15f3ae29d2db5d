"""Measure the item analysis on simulated tests, or on tables of real results.

python -m benchmarks.analysis flags [TABLE ...]
python -m benchmarks.analysis speed

A table is a CSV file with a row for each student, who is named in the first column. It holds points, or chosen letters
under a row named KEY. Its questions are taken to be sound, so every fault flag on them counts as false.
"""

import argparse
import csv
import tracemalloc
from dataclasses import dataclass, replace
from pathlib import Path
from time import process_time
from typing import Self

import numpy as np

from assessment.analysis import analyse
from assessment.analysis.answers import Answers, Array, Picks
from assessment.analysis.flags import LEAST_LOADING, Flag, Kind
from benchmarks.measuring import new_course, new_site

CLASS_SIZES = (28, 100, 600)
OPTIONS = 4
SPEED_SIZES = ((30, 20), (300, 100), (3000, 100))


@dataclass(frozen=True)
class Population:
    points: Array  # students × questions
    maxima: Array
    choices: Array | None = None  # students × questions: places, NaN for none
    key: Array | None = None

    @classmethod
    def read(cls, path: Path) -> Self:
        _, *rows = csv.reader(path.read_text(encoding="utf-8-sig").splitlines())
        if rows[0][0].casefold() == "key":
            places = np.array([[ord(cell) - ord("A") if cell else np.nan for cell in row[1:]] for row in rows])
            return cls(1.0 * (places[1:] == places[0]), np.ones(len(places[0])), places[1:], places[0])
        points = np.array([[float(cell or "nan") for cell in row[1:]] for row in rows if row[0].casefold() != "max"])
        return cls(points, np.nanmax(points, axis=0))

    @classmethod
    def simulated(cls, loadings: Array, students: int = 20_000) -> Self:
        random = np.random.default_rng(0)
        noise = random.normal(size=(students, len(loadings))) * np.sqrt(1 - loadings**2)
        knows = random.normal(size=(students, 1)) * loadings + noise > random.normal(-0.4, 0.6, len(loadings))
        return cls(knows.astype(float), np.ones(len(loadings)))

    def with_options(self) -> Self:
        """Spread the wrong answers over simulated options, some more popular than others."""
        random, (students, questions) = np.random.default_rng(1), self.points.shape
        popularities = random.dirichlet([2] * (OPTIONS - 1), questions)
        wrong = np.array([1 + random.choice(OPTIONS - 1, students, p=each) for each in popularities]).T
        choices = np.where(np.isnan(self.points), np.nan, np.where(self.points == 1, 0, wrong))
        return replace(self, choices=choices, key=np.zeros(questions))

    def answers(self, students: np.ndarray, swap: tuple[int, int] | None = None) -> Answers:
        """`swap` names a question, and the wrong option that becomes its key."""
        points = self.points[students]
        if self.choices is None or self.key is None:
            return Answers(points, self.maxima)
        choices, key, places = self.choices[students], self.key.copy(), np.arange(np.nanmax(self.choices) + 1)
        if swap:
            key[swap[0]] = swap[1]
        picks = {
            question: Picks(column[:, None] == places, ~np.isnan(points[:, question]), list(1.0 * (places == right)))
            for question, (column, right) in enumerate(zip(choices.T, key, strict=True))
        }
        return Answers(np.where(np.isnan(points), np.nan, choices == key), self.maxima, picks=picks)

    def classes(self, size: int, count: int) -> list[np.ndarray]:
        random = np.random.default_rng(size)
        return [random.choice(len(self.points), size, replace=False) for _ in range(count)]


def false_flags(population: Population, size: int, count: int) -> str:
    truth = analyse(population.answers(np.arange(len(population.points)))).figures
    ours, naive, unexplained, hard, covered = [], [], [], [], []
    for students in population.classes(size, count):
        found = analyse(population.answers(students))
        ours.append([bool(flag and flag.is_fault) for flag in found.flags])
        naive.append([bool(each.discrimination and each.discrimination.value < 0) for each in found.figures])
        unexplained.append([bool(flag and flag.kind == Kind.UNEXPLAINED) for flag in found.flags])
        pairs = list(zip(found.figures, truth, strict=True))
        hard.append(
            any(
                flag and not flag.is_fault and true.difficulty and true.difficulty.value >= 0.5
                for flag, true in zip(found.flags, truth, strict=True)
            )
        )
        covered += [
            each.discrimination.low <= true.discrimination.value <= each.discrimination.high
            for each, true in pairs
            if each.discrimination and true.discrimination
        ]
    rates = [
        f"{np.any(flags, axis=1).mean():.1%} of classes, {np.mean(flags):.2%} of questions"
        for flags in (ours, naive, unexplained)
    ]
    return (
        f"false flags in {rates[0]}; naive rule {rates[1]}; hard with no clear cause {rates[2]}; "
        f"wrongly called hard in {np.mean(hard):.1%} of classes; "
        f"discrimination ranges hold {np.mean(covered):.0%}"
    )


def power(population: Population, size: int, count: int) -> str:
    assert population.key is not None and population.choices is not None
    random, outcomes, options = np.random.default_rng(2), [], int(np.nanmax(population.choices)) + 1
    for students in population.classes(size, count):
        question = int(random.integers(len(population.key)))
        right = int(population.key[question])
        swap = question, (right + int(random.integers(1, options))) % options
        flag = analyse(population.answers(students, swap)).flags[question] or Flag(Kind.NOT_LEARNED)
        is_listed = flag.kind != Kind.NOT_LEARNED
        outcomes.append([flag == Flag(Kind.WRONG_KEY, right), is_listed and flag.option == right, is_listed])
    named, pointed, listed = np.mean(outcomes, axis=0)
    return (
        f"swapped key: called wrong with the right option {named:.0%}; "
        f"listed to check with the right option {pointed:.0%}; listed at all {listed:.0%}"
    )


def flags(name: str, population: Population, count: int) -> None:
    forms = [(name, population)]
    if population.key is None and np.isin(np.nan_to_num(population.points), [0, 1]).all():
        forms.append((f"{name} with simulated options", population.with_options()))
    for title, form in forms:
        print(title)
        for size in (size for size in CLASS_SIZES if size <= len(form.points)):
            classes = count if size == CLASS_SIZES[0] else count // 4
            print(f"  {classes} classes of {size}: {false_flags(form, size, classes)}", flush=True)
            if form.key is not None:
                print(f"    {power(form, size, classes)}", flush=True)


def speed() -> None:
    """Time the page and the exports on a throwaway database, in CPU time."""
    from django.urls import reverse
    from django.utils import timezone

    from assessment.drafts import Draft
    from assessment.models import Attempt
    from assessment.question_types.choice import single_key
    from assessment.services.questions import create_question
    from assessment.services.quizzes import add_questions, create_quiz
    from eduadapt.accounts.models import Learner

    course, client = new_course()
    content = {"options": [f"Option {place}" for place in range(OPTIONS)], "shuffle": True}
    for students, questions in SPEED_SIZES:
        quiz = create_quiz(course, title="Speed")
        drafts = [
            Draft(f"Q{each}", 1, "choice", "Which?", content, single_key(0, OPTIONS)) for each in range(questions)
        ]
        add_questions(quiz, [create_question(course, draft) for draft in drafts])
        choices = Population.simulated(np.full(questions, 0.5), students).with_options().choices
        assert choices is not None
        learners = Learner.objects.bulk_create(Learner(name=f"S{each}") for each in range(students))
        common = {"quiz": quiz, "version_id": quiz.version_id, "taken_as": "pilot", "finished_at": timezone.now()}
        Attempt.objects.bulk_create(
            Attempt(learner=learner, given=given, points=[float(each == 0) for each in given], **common)
            for learner, given in zip(learners, choices.astype(int).tolist(), strict=True)
        )
        for route in ("analysis", "analysis_csv", "analysis_xlsx"):
            address, seconds = reverse(f"assessment:{route}", args=[quiz.pk]), []
            for _ in range(3):
                start = process_time()
                assert client.get(address).status_code == 200
                seconds.append(process_time() - start)
            tracemalloc.start()
            client.get(address)
            peak = tracemalloc.get_traced_memory()[1]
            tracemalloc.stop()
            print(f"{students} × {questions} {route}: {np.median(seconds) * 1000:.0f} ms, {peak / 1e6:.0f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("measure", choices=["flags", "speed"])
    parser.add_argument("tables", nargs="*", type=Path)
    parser.add_argument("--classes", type=int, default=1000, help="of the smallest size; a quarter as many of the rest")
    options = parser.parse_intermixed_args()
    if options.measure == "speed":
        with new_site():
            speed()
        return
    populations = [(path.name, Population.read(path)) for path in options.tables] or [
        ("usual questions", Population.simulated(np.linspace(0.3, 0.7, 28))),
        # The hardest case for the promised error rate.
        ("half of the questions barely sound", Population.simulated(np.tile([LEAST_LOADING, 0.6], 14))),
    ]
    for name, population in populations:
        flags(name, population, options.classes)


if __name__ == "__main__":
    main()
