"""Quiz versions and trained models never change, so each process reads them once."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from math import ceil
from uuid import UUID

import numpy as np

from assessment.models import Quiz, QuizItem, QuizVersion, RoutingModel
from assessment.queries.items import Item
from assessment.routing.interface import Points, Router, Scale
from assessment.routing.items import ItemModel
from assessment.routing.methods import load_router


@dataclass(frozen=True)
class Band:
    number: int
    name: str
    cut: float
    # The lowest total that a student can have in it, which differs from the cut where all marks are whole.
    least: float


@dataclass(frozen=True)
class Sheet:
    """One version of a quiz, ready to ask and to mark."""

    version: QuizVersion
    # Everything in the teacher's order, then the questions that random draws may pick.
    entries: tuple[Item, ...]

    @cached_property
    def items(self) -> tuple[Item, ...]:
        """The questions that count."""
        return tuple(item for item in self.entries if item.is_scored and not item.is_trial)

    @cached_property
    def trials(self) -> tuple[Item, ...]:
        return tuple(item for item in self.entries if item.is_scored and item.is_trial)

    @cached_property
    def askable(self) -> tuple[Item, ...]:
        return self.items + self.trials

    @cached_property
    def index_of(self) -> dict[UUID, int]:
        return {item.question_id: index for index, item in enumerate(self.askable)}

    @cached_property
    def fixed(self) -> list[int]:
        """The questions that every full test asks."""
        return [index for index, item in enumerate(self.items) if item.draw is None]

    @cached_property
    def draws(self) -> list[tuple[list[int], int]]:
        """For each random draw, the questions that it picks from, and how many it picks."""
        drawn = range(len(self.version.draws))
        candidates = [[index for index, item in enumerate(self.items) if item.draw == draw] for draw in drawn]
        return [
            (each, min(len(each), draw["count"])) for each, draw in zip(candidates, self.version.draws, strict=True)
        ]

    @cached_property
    def _typical_paper(self) -> list[int]:
        return self.fixed + [index for candidates, count in self.draws for index in candidates[:count]]

    @property
    def length(self) -> int:
        """How many questions count in a full test."""
        return len(self._typical_paper)

    @cached_property
    def total(self) -> float:
        return round(sum(self.items[index].points for index in self._typical_paper), 6)

    @cached_property
    def has_essays(self) -> bool:
        return any(item.is_essay for item in self.askable)

    @property
    def needs_full_test(self) -> bool:
        return self.has_essays or bool(self.draws)

    @cached_property
    def passages(self) -> tuple[tuple[int, ...], ...]:
        """The questions that count, for each passage."""
        sharing: dict[UUID, list[int]] = {}
        for index, item in enumerate(self.items):
            if item.passage_id:
                sharing.setdefault(item.passage_id, []).append(index)
        return tuple(map(tuple, sharing.values()))

    @cached_property
    def descriptions(self) -> dict[int, list[Item]]:
        """The descriptions that show above each question. Those at the very end show with the last."""
        above: dict[int, list[Item]] = {}
        waiting: list[Item] = []
        for item in self.entries:
            if not item.is_scored:
                waiting.append(item)
            elif waiting and not item.is_trial and item.draw is None:
                above[self.index_of[item.question_id]], waiting = waiting, []
        for index in self.fixed[-1:] or range(len(self.items)):
            above[index] = above.get(index, []) + waiting
        return above

    @cached_property
    def scale(self) -> Scale:
        per_unit = self.total / 100 if self.version.unit == QuizVersion.Unit.PERCENT else 1
        cuts = tuple(round(float(cut) * per_unit, 6) for cut in self.version.cuts)
        return Scale(maxima=tuple(item.points for item in self.items), cuts=cuts)

    @cached_property
    def bands(self) -> list[Band]:
        named = zip(self.version.bands, (0, *self.scale.cuts), strict=True)
        is_whole = all(item.points % 1 == 0 and item.is_all_or_nothing for item in self.items)
        return [Band(number, name, cut, ceil(cut) if is_whole else cut) for number, (name, cut) in enumerate(named)]

    @cached_property
    def pools(self) -> tuple[str, ...]:
        return tuple(item.pool for item in self.items)

    @property
    def untyped(self) -> list[Item]:
        return [item for item in self.entries if not item.is_typed_in]

    def points_from(self, source: "Sheet", rows: Sequence[Sequence[float | None]]) -> Points:
        """Restate rows of `Attempt.earned` on another sheet as points on this one's questions."""
        # An uploaded row may stop before the questions on trial.
        width = len(source.askable)
        earned = np.array([[*row, *[None] * (width - len(row))] for row in rows], dtype=float).reshape(len(rows), width)
        pools, maxima = [item.pool for item in source.askable], [item.points for item in source.askable]
        return restate(earned, pools, maxima, self.pools, self.scale.maxima)


def restate(
    earned: Points, pools: Sequence[str], maxima: Sequence[float], onto: Sequence[str], onto_maxima: Sequence[float]
) -> Points:
    """Move columns by pool and scale them to their new maxima. A pool that the source lacks was not asked."""
    column_of = {pool: column for column, pool in enumerate(pools)}
    restated = np.full((len(earned), len(onto)), np.nan)
    for index, pool in enumerate(onto):
        if (column := column_of.get(pool)) is not None:
            restated[:, index] = earned[:, column] * (onto_maxima[index] / maxima[column])
    return restated


@lru_cache(maxsize=128)
def sheet_of(version_id: UUID) -> Sheet:
    items = QuizItem.objects.filter(version=version_id).select_related("key__version").order_by("index")
    entries = tuple(Item(item.key, item.points, item.is_trial, item.draw) for item in items)
    return Sheet(QuizVersion.objects.get(pk=version_id), entries)


@dataclass(frozen=True)
class Trained:
    id: UUID
    pools: tuple[str, ...]
    items: ItemModel
    routers: dict[str, Router]

    def knows_questions_of(self, sheet: Sheet) -> bool:
        return (self.pools, self.items.scale.maxima) == (sheet.pools, sheet.scale.maxima)

    def fits(self, sheet: Sheet) -> bool:
        return self.knows_questions_of(sheet) and self.items.scale.cuts == sheet.scale.cuts


@lru_cache(maxsize=32)
def trained_of(model_id: UUID) -> Trained:
    model = RoutingModel.objects.get(pk=model_id)
    routers = {method: load_router(method, data) for method, data in model.routers.items()}
    return Trained(model.pk, tuple(model.pools), ItemModel.from_json(model.items), routers)


def current_model(quiz: Quiz) -> Trained | None:
    """Return the quiz's model, unless its questions, points or cuts have changed since it was learned."""
    trained = trained_of(quiz.model_id) if quiz.model_id else None
    return trained if trained and trained.fits(sheet_of(quiz.version_id)) else None
