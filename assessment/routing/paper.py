"""The paper's two methods (Nančovska Šerbec, Žerovnik and Rugelj 2011): a C4.5 tree, and ripple-down rules."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from assessment.routing.interface import MINIMUM_RESULTS, Answers, Points, Scale, Step
from eduadapt.trees import Examples, Node, Rule, learn_rules, learn_tree

# Leaves and rules are chosen for being pure, so their shares flatter them. Each band gets this many made-up students.
PRIOR_STUDENTS = 2


@dataclass(frozen=True)
class Condition:
    """The student earned at most, or else more than, these points on the question."""

    question: int
    at_most: bool
    points: float


@dataclass(frozen=True)
class RuleLine:
    """One rule for the model page. `students` counts the past results that it took, its exceptions' included."""

    conditions: list[Condition]
    band: int
    students: int
    exceptions: list["RuleLine"]


@dataclass(frozen=True)
class TreeRouter:
    """Asks the question at each node, down to a leaf."""

    root: Node

    @classmethod
    def train(cls, points: Points, scale: Scale) -> Self:
        return cls(learn_tree(_examples(points, scale)))

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        return cls(Node.from_json(data["tree"]))

    def to_json(self) -> dict[str, Any]:
        return {"tree": self.root.to_json()}

    def step(self, answers: Answers) -> Step:
        node = self._reached(answers)
        students = node.weights.tolist()
        return _step(node.split.column if node.split else None, students.index(max(students)), students)

    def may_ask(self, answers: Answers) -> set[int]:
        """Every question that some further answers would lead to."""

        def below(node: Node) -> Iterator[int]:
            if node.split:
                yield node.split.column
                for child in node.children:
                    yield from below(TreeRouter(child)._reached(answers))

        return set(below(self._reached(answers))).difference(answers)

    def threshold(self, answers: Answers) -> float | None:
        """The points at or below which the next question sends a student down the first branch."""
        split = self._reached(answers).split
        return split.threshold if split else None

    def _reached(self, answers: Answers) -> Node:
        node = self.root
        while (split := node.split) and split.threshold is not None and split.column in answers:
            node = node.children[int(answers[split.column] > split.threshold)]
        return node


@dataclass(frozen=True)
class RulesRouter:
    """Tries the exceptions in order, asking only about one that could still apply and change the band."""

    root: Rule

    @classmethod
    def train(cls, points: Points, scale: Scale) -> Self:
        return cls(learn_rules(_examples(points, scale)))

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        return cls(Rule.from_json(data["rules"]))

    def to_json(self) -> dict[str, Any]:
        return {"rules": self.root.to_json()}

    def step(self, answers: Answers) -> Step:
        endings = _possible_endings(self.root, answers, None, self.root)
        rule, question, surest = next(endings)
        rules = [rule]
        for other, _, _ in endings:
            if other.label != rule.label:
                return _step(question, surest.counts.index(max(surest.counts)), surest.counts)
            rules.append(other)
        kept = [_kept_by(each) for each in rules]
        return _step(None, rule.label, [sum(band) for band in zip(*kept, strict=True)])

    def may_ask(self, answers: Answers) -> set[int]:
        """Every question of the rules that could still apply."""
        return set(_open_questions(self.root, answers)) if self.step(answers).question is not None else set()

    def outline(self) -> RuleLine:
        return _outline(self.root)


def _possible_endings(
    rule: Rule, answers: Answers, question: int | None, surest: Rule
) -> Iterator[tuple[Rule, int | None, Rule]]:
    """The rules that may yet place this student, in order.

    Each comes with the first question to ask on the way to it, and the innermost rule that is sure to apply.
    """
    for exception, unasked in _open_exceptions(rule, answers):
        question = next(iter(unasked), None) if question is None else question
        yield from _possible_endings(exception, answers, question, exception if question is None else surest)
        if not unasked:
            return
    yield rule, question, surest


def _open_exceptions(rule: Rule, answers: Answers) -> Iterator[tuple[Rule, list[int]]]:
    """The exceptions that no answer rules out, each with its unasked questions, up to the first that surely applies."""
    for exception in rule.exceptions:
        unasked = []
        for condition in exception.conditions:
            points = answers.get(condition.column)
            if points is None:
                unasked.append(condition.column)
            elif (points <= condition.threshold) != condition.at_most:
                break
        else:
            yield exception, unasked
            if not unasked:
                return


def _open_questions(rule: Rule, answers: Answers) -> Iterator[int]:
    for exception, unasked in _open_exceptions(rule, answers):
        yield from unasked
        yield from _open_questions(exception, answers)


def _kept_by(rule: Rule) -> list[int]:
    """The past students in each band whom the rule took and no exception took from it."""
    return [count - sum(each.counts[band] for each in rule.exceptions) for band, count in enumerate(rule.counts)]


def _outline(rule: Rule) -> RuleLine:
    conditions = [Condition(each.column, each.at_most, each.threshold) for each in rule.conditions]
    return RuleLine(conditions, rule.label, sum(rule.counts), [_outline(each) for each in rule.exceptions])


def _step(question: int | None, band: int, students: Sequence[float]) -> Step:
    """`students` holds how many past students in each band answered alike."""
    return Step(question, band, (students[band] + PRIOR_STUDENTS) / (sum(students) + PRIOR_STUDENTS * len(students)))


def _examples(points: Points, scale: Scale) -> Examples:
    """Label results with their bands. Those that cover under half the test count only when others are too few."""
    asked = (~np.isnan(points)).sum(axis=1)
    mostly_asked = 2 * asked >= points.shape[1]
    points = points[mostly_asked if mostly_asked.sum() >= MINIMUM_RESULTS else asked > 0]
    return Examples(points, [scale.band_of(total) for total in _totals(points, scale).tolist()], scale.band_count)


def _totals(points: Points, scale: Scale) -> Points:
    """Full-test totals. A student is taken to be as far above the class on unasked questions as on asked ones."""
    maxima = np.array(scale.maxima)
    asked = ~np.isnan(points)
    takers = asked.sum(axis=0)
    means = np.where(takers > 0, np.nansum(points, axis=0) / np.maximum(takers, 1), maxima / 2)
    available = asked @ maxima
    lead = np.nansum(points - means, axis=1) / np.where(available > 0, available, 1)
    return np.asarray(np.where(asked, points, np.clip(means + lead[:, None] * maxima, 0, maxima)).sum(axis=1))
