"""Quiz versions and trained models never change, so each process reads them once."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any
from uuid import UUID

import numpy as np
from django.utils.safestring import SafeString

from assessment.models import AnswerKey, Quiz, QuizItem, QuizVersion, RoutingModel
from assessment.question_types import QUESTION_TYPES
from assessment.question_types.interface import QuestionType
from assessment.routing.interface import Points, Router, Scale
from assessment.routing.items import ItemModel
from assessment.routing.methods import load_router
from eduadapt.markup import plain_text, render_markdown


@dataclass(frozen=True)
class Item:
    """A question as one version of a quiz asks it."""

    key: AnswerKey
    points: float

    @property
    def question_id(self) -> UUID:
        return self.key.version.question_id

    @property
    def is_typed_in(self) -> bool:
        return bool(self.key.version.kind)

    @property
    def type(self) -> QuestionType:
        return QUESTION_TYPES[self.key.version.kind]

    @cached_property
    def summary(self) -> str:
        return plain_text(self.key.version.stem)

    @cached_property
    def stem(self) -> SafeString:
        return render_markdown(self.key.version.stem)

    @cached_property
    def inputs(self) -> SafeString:
        return self.type.show(self.key.version.content)

    @cached_property
    def right_answer(self) -> SafeString:
        return self.type.show_key(self.key.version.content, self.key.data)

    @cached_property
    def feedback(self) -> SafeString:
        return render_markdown(self.key.feedback)

    def points_for(self, response: Any) -> float:
        return 0.0 if response is None else self.points * self.type.mark(self.key.data, response)


@dataclass(frozen=True)
class Band:
    number: int
    name: str
    cut: float


@dataclass(frozen=True)
class Sheet:
    """One version of a quiz, ready to ask and to mark."""

    version: QuizVersion
    items: tuple[Item, ...]

    @cached_property
    def total(self) -> float:
        return round(sum(item.points for item in self.items), 6)

    @cached_property
    def scale(self) -> Scale:
        per_unit = self.total / 100 if self.version.unit == QuizVersion.Unit.PERCENT else 1
        cuts = tuple(round(float(cut) * per_unit, 6) for cut in self.version.cuts)
        return Scale(maxima=tuple(item.points for item in self.items), cuts=cuts)

    @cached_property
    def bands(self) -> list[Band]:
        named = zip(self.version.bands, (0, *self.scale.cuts), strict=True)
        return [Band(number, name, cut) for number, (name, cut) in enumerate(named)]

    @cached_property
    def pools(self) -> tuple[str, ...]:
        return tuple(str(item.key.version.pool) for item in self.items)

    @property
    def untyped(self) -> list[Item]:
        return [item for item in self.items if not item.is_typed_in]

    def points_from(self, source: "Sheet", rows: Sequence[Sequence[float | None]]) -> Points:
        """Restate points earned on another sheet as points on this one's questions."""
        earned = np.array(rows, dtype=float).reshape(len(rows), len(source.items))
        return restate(earned, source.pools, source.scale.maxima, self.pools, self.scale.maxima)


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
    asked = tuple(Item(item.key, item.points) for item in items)
    return Sheet(QuizVersion.objects.get(pk=version_id), asked)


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
