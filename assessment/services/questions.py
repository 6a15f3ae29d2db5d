"""Write the question bank."""

import uuid
from collections.abc import Callable, Sequence

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q
from django.utils.translation import gettext as _

from assessment.drafts import Draft
from assessment.models import AnswerKey, Attempt, Question, QuestionVersion, Quiz, QuizVersion
from assessment.services.passages import passages_for
from assessment.services.quizzes import follow_bank
from eduadapt.courses.models import Course
from eduadapt.courses.names import key as names_key
from eduadapt.courses.names import tidy
from eduadapt.courses.services.naming import NAME_LENGTH
from eduadapt.courses.services.topics import topics_named

BATCH = 500
Tag = Question.topics.through


def _shows_the_same(draft: Draft, version: QuestionVersion) -> bool:
    return (draft.kind, draft.stem, draft.content) == (version.kind, version.stem, version.content)


def unsaved_key(draft: Draft) -> AnswerKey:
    version = QuestionVersion(kind=draft.kind, stem=draft.stem, content=draft.content)
    version.passage_text = draft.passage.text if draft.passage else ""
    return AnswerKey(version=version, data=draft.key, feedback=draft.feedback)


def create_question(course: Course, draft: Draft) -> Question:
    return create_questions(course, [draft])[0]


@transaction.atomic
def create_questions(
    course: Course, drafts: Sequence[Draft], progress: Callable[[float], object] | None = None
) -> list[Question]:
    """Add the drafts to the bank, in order. `progress` is told how much is done, from 0 to 1."""
    passages = passages_for(course, (draft.passage for draft in drafts))
    names = dict.fromkeys(name for draft in drafts for name in draft.topics)
    topics = {names_key(topic.name): topic for topic in topics_named(course, names)} if names else {}
    topic_of = {name: topics.get(names_key(tidy(name)[:NAME_LENGTH])) for name in names}
    created: list[Question] = []
    for start in range(0, len(drafts), BATCH):
        questions, keys, tags = [], [], []
        for draft in drafts[start : start + BATCH]:
            key = unsaved_key(draft)
            question = Question(course=course, name=draft.name, points=draft.points, key=key)
            key.version.question, key.version.passage = question, passages[draft.passage] if draft.passage else None
            questions.append(question)
            keys.append(key)
            its_topics = {topic.pk for name in draft.topics if (topic := topic_of[name])}
            tags += [Tag(question_id=question.pk, topic_id=topic) for topic in its_topics]
        created += Question.objects.bulk_create(questions)
        QuestionVersion.objects.bulk_create(key.version for key in keys)
        AnswerKey.objects.bulk_create(keys)
        Tag.objects.bulk_create(tags)
        if progress:
            progress(len(created) / len(drafts))
    if topics:
        follow_bank(course)
    return created


def puts_results_in_doubt(question: Question, draft: Draft) -> bool:
    """Tell whether the teacher must say if the results so far still describe the edited question."""
    version = question.key.version
    is_unchanged = _shows_the_same(draft, version) and draft.key == question.key.data
    if is_unchanged or not version.stem:
        return False
    return Attempt.objects.filter(version__items__key__version__pool=version.pool).exists()


@transaction.atomic
def update_question(question: Question, draft: Draft, *, keep_results: bool = True) -> None:
    """Change the question for attempts that start from now on."""
    old, key = question.key, unsaved_key(draft)
    if keep_results and _shows_the_same(draft, old.version):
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
    follow_bank(question.course, [question.pk])


@transaction.atomic
def delete_question(question: Question) -> None:
    versions = QuizVersion.objects.filter(items__question=question)
    if versions.filter(Q(attempts__isnull=False) | Q(pk__in=Quiz.objects.values("version"))).exists():
        raise ValidationError(_("This question is in a quiz or has results, so it cannot be deleted."))
    versions.delete()
    question.delete()
