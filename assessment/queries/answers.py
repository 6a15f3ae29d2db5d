"""An attempt's answers, laid out for reading."""

from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django.db.models import Exists, F, OuterRef, QuerySet
from django.utils.safestring import SafeString

from assessment.models import Attempt, Mark, Response
from assessment.queries.items import Item
from assessment.queries.labels import labels_by_question
from assessment.queries.sheets import sheet_of
from assessment.routing.interface import TOLERANCE


def marks_by_hand(marks: QuerySet[Mark]) -> dict[tuple[UUID, UUID], Mark]:
    """Return the latest of a teacher's marks by attempt and question, unless the answer has changed since."""
    later = Response.objects.filter(
        attempt=OuterRef("attempt"), question=OuterRef("question_id"), position__gte=OuterRef("step")
    )
    found = marks.filter(is_by_hand=True).annotate(question_id=F("key__version__question")).filter(~Exists(later))
    return {(mark.attempt_id, mark.question_id): mark for mark in found.order_by("pk")}


@dataclass(frozen=True)
class MarkedAnswer:
    number: int
    item: Item
    earned: float | None  # None until an essay's mark is released
    response: Any
    is_blank: bool
    was_skipped: bool
    starts_passage: bool
    by_hand: Mark | None
    name: str

    @property
    def is_right(self) -> bool:
        return self.earned is not None and self.earned >= self.item.points - TOLERANCE

    @property
    def given(self) -> SafeString | None:
        return None if self.response is None else self.item.type.show_response(self.item.content, self.response)

    @property
    def explanation(self) -> SafeString | None:
        return None if self.response is None else self.item.type.explain(self.item.key.data, self.response)

    @property
    def criteria(self) -> list[tuple[str, float, float]]:
        """Each line of the rubric, with the points given and available."""
        lines = zip(self.item.key.data.get("rubric", []), self.by_hand.criteria if self.by_hand else [], strict=False)
        return [(line["criterion"], given, line["points"]) for line, given in lines]


def marked_answers(attempt: Attempt, *, named: bool = False) -> list[MarkedAnswer]:
    """Return what was submitted, in order. An uploaded row may have points but no responses.

    Names are for teachers, since one may give its answer away.
    """
    names = labels_by_question(sheet_of(attempt.version_id)) if named else {}
    items, earned = sheet_of(attempt.version_id).askable, attempt.earned
    marks = marks_by_hand(attempt.marks.all()) if attempt.by_hand else {}
    answers: list[MarkedAnswer] = []
    for number, index in enumerate(attempt.asked or attempt.answers, start=1):
        item = items[index]
        answers.append(
            MarkedAnswer(
                number,
                item,
                earned[index],
                response=attempt.given[index] if attempt.given else None,
                is_blank=index in attempt.blanks,
                was_skipped=index in attempt.skips,
                starts_passage=bool(item.passage_id)
                and (not answers or answers[-1].item.passage_id != item.passage_id),
                by_hand=marks.get((attempt.pk, item.question_id)) if index in attempt.by_hand else None,
                name=names.get(item.question_id, ""),
            )
        )
    return answers
