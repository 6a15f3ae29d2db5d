"""The paper's test: estimate each former student's final GPA from their path, without their own hidden grades."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass
from enum import StrEnum
from typing import Any, Self

import numpy as np

from curricula.estimates.history import History, folds
from curricula.estimates.paths import Paths, PathsEstimate, PathTree
from curricula.estimates.personal import PersonalEstimate, estimate_personal
from curricula.estimates.profiles import similar_tree
from curricula.estimates.records import FEWEST_STUDENTS, Entry, NoEstimateError, Outcome, Profile, Progress
from curricula.estimates.training import Models, train

MOST_TESTED = 1000
TERMS_KNOWN = (0, 1, 2, 4)
# Training once for each student takes time that grows with the square of their number. The paper had 186.
MOST_ONE_BY_ONE = 200
FOLDS = 5


class Method(StrEnum):
    PERSONAL = "personal"
    PATHS = "paths"
    SIMILAR = "similar"  # paths, among similar students only
    MEAN = "mean"


@dataclass(frozen=True)
class Accuracy:
    method: Method
    terms_known: int  # whose grades were given; tested on those who had grades still to come
    students: int
    error: float  # the mean distance from the final GPA
    spread: float  # the standard deviation of that distance
    in_range: float  # the share inside the 80% range


@dataclass(frozen=True)
class Validation:
    """For advisers: it tests the whole tree, and its figures may rest on few people."""

    students: int  # former ones
    tested: int  # all, or a random MOST_TESTED
    lonely: float  # the share whose first term nobody else had
    accuracies: list[Accuracy]  # by terms known and then by method; one that could not be trained is missing
    # The paper's own figure, which leaves out lonely paths, and the mean on the same students. Empty if all are lonely.
    without_lonely: list[Accuracy]

    @property
    def is_one_by_one(self) -> bool:
        """For every method. Otherwise those that must be trained again did without a fifth at a time."""
        return self.students <= MOST_ONE_BY_ONE

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        lists: dict[str, Any] = {
            name: [Accuracy(**each | {"method": Method(each["method"])}) for each in stored[name]]
            for name in ("accuracies", "without_lonely")
        }
        return cls(**stored | lists)


def validate(history: History, progress: Progress = lambda done: None) -> Validation | None:
    """None with fewer than FEWEST_STUDENTS former students."""
    former = np.flatnonzero(~np.isnan(history.final_gpa))
    if len(former) < FEWEST_STUDENTS:
        return None
    everybody = Paths.learn(history, np.zeros(len(history), dtype=np.int8)).tree(for_student=False)
    results: dict[tuple[int | None, Method], list[tuple[float, bool]]] = defaultdict(list)
    splits, lonely = folds(former, MOST_TESTED, len(former) if len(former) <= MOST_ONE_BY_ONE else FOLDS), []
    for done, (left_out, tested) in enumerate(splits):
        others = history.where(~np.isin(history.student, left_out))
        models = train(others, lambda share, done=done: progress((done + 0.8 * share) / len(splits)))  # type: ignore[misc]
        for student in tested.tolist():
            tree, final = everybody.without(int(np.searchsorted(former, student))), history.final_gpa[student]
            entries, profile = history.entries(student), history.profiles[student].tolist()
            lonely.append(tree.estimate(entries).shared_terms == 0)
            for terms, method, found in _estimates(models, tree, entries, profile):
                result = (abs(found.gpa - final), found.low - 1e-9 <= final <= found.high + 1e-9)
                results[terms, method].append(result)
                if terms == 0 and not lonely[-1]:
                    results[None, method].append(result)
        progress((done + 1) / len(splits))

    def accuracies(terms: int | None) -> Iterator[Accuracy]:
        for method in Method:
            if results[terms, method]:
                errors, inside = np.transpose(results[terms, method])
                yield Accuracy(
                    method, terms or 0, len(errors), *map(float, (errors.mean(), errors.std(), inside.mean()))
                )

    found_all = [each for terms in TERMS_KNOWN for each in accuracies(terms)]
    return Validation(len(former), len(lonely), float(np.mean(lonely)), found_all, list(accuracies(None)))


def _estimates(
    models: Models, tree: PathTree, entries: list[Entry], profile: Profile
) -> Iterator[tuple[int, Method, PathsEstimate | PersonalEstimate]]:
    """`models` and `tree` were made without this student."""
    by_path, by_mean = tree.estimate(entries), tree.estimate([])
    # Subjects that never got a grade are no part of the GPA that is to be estimated.
    entries = [each._replace(outcome=Outcome.UNGRADED) if each.outcome == Outcome.PLANNED else each for each in entries]
    for terms in TERMS_KNOWN:
        plan = [Entry(*each[:3]) if each.counts and (each.term > terms or not terms) else each for each in entries]
        if plan == entries:
            return
        yield terms, Method.PATHS, by_path
        yield terms, Method.MEAN, by_mean
        with suppress(NoEstimateError):
            yield terms, Method.PERSONAL, estimate_personal(models, plan, profile)
        with suppress(NoEstimateError):
            yield terms, Method.SIMILAR, similar_tree(models, plan, profile, for_student=False).estimate(plan)
