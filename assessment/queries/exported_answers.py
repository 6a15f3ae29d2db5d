"""Each attempt's points, responses and keys, as cells under their questions."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any
from uuid import UUID

from assessment.importing.headings import KEY_HEADING, RESPONSE_HEADING
from assessment.models import Attempt
from assessment.queries.items import Item
from assessment.queries.labels import labels_by_question
from assessment.queries.sheets import Sheet, sheet_of

# Untranslated, so that an export reads back as an upload.
NOT_ASKED, SKIPPED, BLANK, AWAITING = "not asked", "skipped", "blank", "awaiting marks"


@dataclass
class _Question:
    """A question as one version of the quiz asked it."""

    item: Item
    label: str
    column: int  # of its points; its response and key follow
    key: str
    _options: dict[int, str] = field(default_factory=dict)

    def response_text(self, response: Any) -> str:
        if not isinstance(response, int):
            return self.item.type.response_text(self.item.content, response)
        if response not in self._options:
            self._options[response] = self.item.type.response_text(self.item.content, response)
        return self._options[response]


class AnswerColumns:
    """The quiz's questions, and then those that only its earlier versions had."""

    def __init__(self, current: Sheet, versions: Iterable[UUID]) -> None:
        earlier = sorted(map(sheet_of, versions), key=lambda sheet: sheet.version.created_at, reverse=True)
        sheets = list({sheet.version.pk: sheet for sheet in (current, *earlier)}.values())
        labels = labels_by_question(*sheets)
        with_type = {item.question_id for sheet in sheets for item in sheet.askable if item.has_type}
        self.headings: list[str] = []
        self._unasked: list[object] = []
        columns: dict[UUID, int] = {}
        for question in dict.fromkeys(item.question_id for sheet in sheets for item in sheet.askable):
            columns[question], label = len(self.headings), labels[question]
            beside = [RESPONSE_HEADING.format(label), KEY_HEADING.format(label)] if question in with_type else []
            self.headings += [label, *beside]
            self._unasked += [NOT_ASKED, *[None] * len(beside)]
        self._questions = {
            sheet.version.pk: [
                _Question(item, labels[item.question_id], columns[item.question_id], _key_text(item))
                for item in sheet.askable
            ]
            for sheet in sheets
        }

    def cells(self, attempt: Attempt) -> list[object]:
        # Until an attempt ends, nobody knows what it will not ask.
        cells: list[object] = [None] * len(self.headings) if attempt.is_live else list(self._unasked)
        words = dict.fromkeys(attempt.unmarked, AWAITING) | dict.fromkeys(attempt.blanks, BLANK)
        given = attempt.given
        for index, (question, points) in enumerate(
            zip(self._questions[attempt.version_id], attempt.earned, strict=False)
        ):
            if points is None and index not in words:
                if index in attempt.skips:
                    cells[question.column] = SKIPPED
                continue
            # A teacher may have given points for a blank answer.
            cells[question.column] = round(points, 4) if points else words.get(index, 0)
            if question.key:
                cells[question.column + 2] = question.key
            if given and given[index] is not None:
                cells[question.column + 1] = question.response_text(given[index])
        return cells

    def skipped_and_on_trial(self, attempt: Attempt) -> list[str]:
        """A skipped question may have come back, and one on trial has points that are no part of the score."""
        questions, first_trial = self._questions[attempt.version_id], len(attempt.points)
        trials = [first_trial + at for at, points in enumerate(attempt.trial_points) if points is not None]
        return [", ".join(questions[index].label for index in indexes) for indexes in (attempt.skips, trials)]


def _key_text(item: Item) -> str:
    return item.type.key_text(item.content, item.key.data) if item.has_type else ""
