"""What an edit means for the results that a question already has."""

from collections.abc import Iterable
from enum import Enum, auto
from typing import Any

from assessment.drafts import Draft
from assessment.models import Attempt, Question, QuizItem
from assessment.question_types import QUESTION_TYPES


class Change(Enum):
    # Students see the same question, or it was only a column and is now typed in.
    HARMLESS = auto()
    # Only the teacher knows whether it is as hard as before.
    WORDING = auto()
    SUBSTANCE = auto()


def scoring(key: Any) -> Any:
    """The key without the texts that earn nothing."""
    if isinstance(key, dict):
        return {name: scoring(value) for name, value in key.items() if name not in ("feedback", "notes")}
    return [scoring(each) for each in key] if isinstance(key, list) else key


def change_between(old: Draft, new: Draft) -> Change:
    if not old.stem:
        return Change.HARMLESS if not new.kind or QUESTION_TYPES[new.kind].is_scored else Change.SUBSTANCE
    if old.kind != new.kind or not QUESTION_TYPES[new.kind].is_laid_out_alike(old.content, new.content):
        return Change.SUBSTANCE
    if old.content | {"shuffle": None} != new.content | {"shuffle": None}:
        # Old responses cannot be regraded against reworded options, so their marks would stay those of the old key.
        return Change.WORDING if scoring(old.key) == scoring(new.key) else Change.SUBSTANCE
    passages = [draft.passage.text if draft.passage else "" for draft in (old, new)]
    return Change.HARMLESS if old.stem == new.stem and passages[0] == passages[1] else Change.WORDING


def have_results(questions: Iterable[Question]) -> bool:
    asking = QuizItem.objects.filter(key__version__pool__in={question.key.version.pool for question in questions})
    return Attempt.objects.filter(version__in=asking.values("version")).exists()
