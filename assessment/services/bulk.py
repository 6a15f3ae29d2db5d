"""Change many questions of one course at once."""

from collections.abc import Sequence

from django.db import transaction

from assessment.models import Question, Quiz
from assessment.queries.items import Item
from assessment.queries.sheets import sheet_of
from assessment.services.questions import Tag
from assessment.services.quizzes import Layout, add_questions, follow_bank
from eduadapt.courses.models import Course, Topic
from eduadapt.courses.services.topics import topics_named


@transaction.atomic
def add_topic(course: Course, questions: Sequence[Question], name: str) -> None:
    (topic,) = topics_named(course, [name])
    Tag.objects.bulk_create((Tag(question_id=each.pk, topic_id=topic.pk) for each in questions), ignore_conflicts=True)
    follow_bank(course)


@transaction.atomic
def remove_topic(questions: Sequence[Question], topic: Topic) -> int:
    removed, _by_model = Tag.objects.filter(question__in=questions, topic=topic).delete()
    follow_bank(topic.course)
    return removed


@transaction.atomic
def set_points(course: Course, questions: Sequence[Question], points: float) -> int:
    """Descriptions stay without points."""
    ids = [question.pk for question in questions if Item(question.key, points).is_scored]
    course.questions.filter(pk__in=ids).update(points=points)
    follow_bank(course, ids)
    return len(ids)


def add_to_quiz(quiz: Quiz, questions: Sequence[Question], *, on_trial: bool) -> int:
    """Those that it already asks stay as they are."""
    asked = set(Layout.of(sheet_of(quiz.version_id)).order)
    if new := [question for question in questions if question.pk not in asked]:
        add_questions(quiz, new, on_trial=on_trial)
    return len(new)
