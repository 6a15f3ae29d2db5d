"""A trained method, laid out for a teacher to read: the top of its tree, or its rules."""

from collections.abc import Sequence
from dataclasses import dataclass
from textwrap import shorten

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from assessment.queries.labels import labels_of
from assessment.queries.sheets import Sheet, Trained
from assessment.routing.interface import Grouping, Steering
from assessment.routing.paper import RuleLine, RulesRouter, TreeRouter
from assessment.routing.steering import next_step
from assessment.wording import percent, points
from eduadapt.drawing import TreeNode
from eduadapt.trees import Node

LEVELS_DRAWN = 3


@dataclass(frozen=True)
class Rule:
    conditions: list[str]
    band: int
    band_name: str
    students: int
    exceptions: list["Rule"]


@dataclass(frozen=True)
class Place:
    """Where some answers have led. A C4.5 tree may test one answer twice, so it also needs its node."""

    answers: dict[int, float]
    node: Node | None


@dataclass(frozen=True)
class Crumb:
    label: str
    link: str


class Outline:
    """Adaptive students each have a tree of their own, and `seed` picks the one shown."""

    def __init__(self, sheet: Sheet, trained: Trained, method: str, grouping: Grouping, seed: int) -> None:
        self.sheet, self.trained, self.method = sheet, trained, method
        self.router = trained.routers[method]
        self.labels = labels_of(sheet)
        self.steering = Steering(seed, grouping.topics, grouping.passages)

    def _scores(self, question: int) -> list[float]:
        """The points that students have earned on a question, rising."""
        shares = {0.0, 1.0, *self.trained.items.levels[question].tolist()}
        return [share * self.sheet.scale.maxima[question] for share in sorted(shares)]

    def _side(self, question: int, threshold: float, *, at_most: bool) -> str:
        if len(self._scores(question)) == 2:
            return _("wrong") if at_most else _("right")
        return (_("up to %(points)s") if at_most else _("over %(points)s")) % {"points": points(threshold)}

    def rules(self) -> Rule | None:
        def worded(line: RuleLine) -> Rule:
            conditions = [
                f"{self.labels[each.question]} {self._side(each.question, each.points, at_most=each.at_most)}"
                for each in line.conditions
            ]
            name = self.sheet.bands[line.band].name
            return Rule(conditions, line.band, name, line.students, [worded(each) for each in line.exceptions])

        return worded(self.router.outline()) if isinstance(self.router, RulesRouter) else None

    def _fork(self, place: Place) -> tuple[int | None, list[tuple[str, Place]]]:
        """Return the question asked here, and where each answer leads, the best answer first."""
        if place.node:
            if (split := place.node.split) is None or split.threshold is None:
                return None, []
            sides = [self._side(split.column, split.threshold, at_most=at_most) for at_most in (True, False)]
            return split.column, [
                (side, Place({}, child)) for side, child in zip(sides, place.node.children, strict=True)
            ][::-1]
        question = next_step(self.router, place.answers, self.steering).question
        if question is None:
            return None, []
        scores = self._scores(question)
        shown = sorted({scores[0], scores[len(scores) // 2], scores[-1]}, reverse=True)
        names = {scores[0]: _("wrong"), scores[-1]: _("right")}
        out_of = _("%(points)s of %(most)s")
        return question, [
            (
                names.get(score) or out_of % {"points": points(score), "most": points(scores[-1])},
                Place(place.answers | {question: score}, None),
            )
            for score in shown
        ]

    def _link(self, path: Sequence[int]) -> str:
        return f"?method={self.method}&seed={self.steering.seed}&at={''.join(map(str, path))}#structure"

    def tree(self, at: str) -> tuple[list[Crumb], TreeNode]:
        """Follow `at`, one digit for each branch taken, and return the way back and the next few levels."""
        place = Place({}, self.router.root if isinstance(self.router, TreeRouter) else None)
        path: list[int] = []
        crumbs = []
        for digit in at:
            question, branches = self._fork(place)
            if question is None or digit not in map(str, range(len(branches))):
                break
            edge, place = branches[int(digit)]
            crumbs.append(Crumb(f"{self.labels[question]} {edge}", self._link(path)))
            path.append(int(digit))
        return crumbs, self._draw(place, path, edge="", levels=LEVELS_DRAWN)

    def _draw(self, place: Place, path: list[int], *, edge: str, levels: int) -> TreeNode:
        question, branches = self._fork(place)
        if question is None:
            step = (TreeRouter(place.node) if place.node else self.router).step(place.answers)
            detail = _("%(chance)s sure") % {"chance": percent(step.confidence)}
            if place.node:
                count = round(float(place.node.weights.sum()))
                detail = ngettext("%(count)d student", "%(count)d students", count) % {"count": count}
            return TreeNode(self.sheet.bands[step.band].name, detail, edge, tone=step.band)
        return TreeNode(
            self.labels[question],
            shorten(self.sheet.items[question].summary, 70, placeholder="…"),
            edge,
            link=self._link(path) if edge else "",
            children=[
                self._draw(child, [*path, number], edge=side, levels=levels - 1)
                for number, (side, child) in enumerate(branches if levels else [])
            ],
        )
