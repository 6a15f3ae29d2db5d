"""Write the passages that questions share."""

from collections.abc import Sequence
from dataclasses import replace

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import RestrictedError
from django.utils.translation import gettext as _

from assessment.drafts import SharedText
from assessment.models import Passage, Question
from assessment.queries.bank import draft_of, questions_about
from assessment.services.questions import revise_questions


@transaction.atomic
def save_passage(passage: Passage, written: SharedText, *, keep_results: bool = False) -> None:
    """A new text makes new versions of its questions."""
    if passage.course.passages.filter(title=written.title, text=written.text).exclude(pk=passage.pk).exists():
        raise ValidationError(_("The course already has this very passage."))
    passage.title, passage.text = written.title, written.text
    passage.save()
    share_passage(list(questions_about(passage)), passage, keep_results=keep_results)


def share_passage(questions: Sequence[Question], passage: Passage | None, *, keep_results: bool) -> None:
    """Show this passage, or none, with each of the questions."""
    text = SharedText(passage.title, passage.text) if passage else None
    if questions:
        drafts = {question: replace(draft_of(question), passage=text) for question in questions}
        revise_questions(questions[0].course, drafts, keep_results=keep_results)


@transaction.atomic
def delete_passage(passage: Passage) -> None:
    try:
        passage.versions.all().delete()
    except RestrictedError:
        raise ValidationError(_("Questions or quizzes use this passage, or have, so it cannot be deleted.")) from None
    passage.delete()
