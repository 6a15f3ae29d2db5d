"""Write the question bank."""

import uuid
from collections.abc import Sequence
from dataclasses import dataclass, field

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q
from django.utils.translation import gettext as _

from assessment.models import AnswerKey, Attempt, Question, QuestionVersion, Quiz, QuizVersion
from assessment.question_types.interface import Json
from assessment.services.quizzes import revise
from eduadapt.courses.models import Course
from eduadapt.courses.services.topics import topics_named


@dataclass(frozen=True)
class Draft:
    """A question as the teacher wrote it. With no kind, it is only the name of a column of results."""

    name: str
    points: float = 1
    kind: str = ""
    stem: str = ""
    content: Json = field(default_factory=dict)
    key: Json = field(default_factory=dict)
    feedback: str = ""
    topics: Sequence[str] = ()

    def shows_the_same_as(self, version: QuestionVersion) -> bool:
        return (self.kind, self.stem, self.content) == (version.kind, version.stem, version.content)

    def unsaved_key(self) -> AnswerKey:
        version = QuestionVersion(kind=self.kind, stem=self.stem, content=self.content)
        return AnswerKey(version=version, data=self.key, feedback=self.feedback)


@transaction.atomic
def create_question(course: Course, draft: Draft) -> Question:
    key = draft.unsaved_key()
    question = Question.objects.create(course=course, name=draft.name, points=draft.points, key_id=key.pk)
    key.version.question = question
    key.version.save()
    key.save()
    if draft.topics:
        question.topics.add(*topics_named(course, draft.topics))
    return question


def puts_results_in_doubt(question: Question, draft: Draft) -> bool:
    """Tell whether the teacher must say if the results so far still describe the edited question."""
    version = question.key.version
    is_unchanged = draft.shows_the_same_as(version) and draft.key == question.key.data
    if is_unchanged or not version.kind:
        return False
    return Attempt.objects.filter(version__items__key__version__pool=version.pool).exists()


@transaction.atomic
def update_question(question: Question, draft: Draft, *, keep_results: bool = True) -> None:
    """Change the question for attempts that start from now on."""
    asked_as = (question.key_id, question.points)
    old, key = question.key, draft.unsaved_key()
    if keep_results and draft.shows_the_same_as(old.version):
        key.version = old.version
    else:
        key.version.question, key.version.pool = question, old.version.pool if keep_results else uuid.uuid4()
        key.version.save()
    if (key.version.pk, key.data, key.feedback) != (old.version.pk, old.data, old.feedback):
        key.save()
        question.key = key
    question.name, question.points = draft.name, draft.points
    question.save()
    question.topics.set(topics_named(question.course, draft.topics))
    if (question.key_id, question.points) != asked_as:
        for quiz in Quiz.objects.filter(version__items__question=question).select_related("activity").order_by("pk"):
            revise(quiz)


@transaction.atomic
def delete_question(question: Question) -> None:
    versions = QuizVersion.objects.filter(items__question=question)
    if versions.filter(Q(attempts__isnull=False) | Q(pk__in=Quiz.objects.values("version"))).exists():
        raise ValidationError(_("This question is in a quiz or has results, so it cannot be deleted."))
    versions.delete()
    question.delete()
