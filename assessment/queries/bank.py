"""Read a course's question bank."""

import re
from dataclasses import dataclass
from uuid import UUID

from django.db.models import Count, Q, QuerySet
from django.shortcuts import get_object_or_404

from assessment.drafts import Draft, SharedText
from assessment.models import Passage, Question, Quiz
from assessment.queries.items import Item
from assessment.queries.labels import labels_by_question, topics_by_question
from assessment.queries.sheets import sheet_of
from assessment.question_types import QUESTION_TYPES
from eduadapt.admission.numbers import whole_number
from eduadapt.courses.models import Course
from eduadapt.courses.queries.access import Visitor

NO_TOPIC = "none"


def _in_any_case(word: str) -> str:
    """On SQLite, and in some locales of PostgreSQL, icontains ignores case only in English letters."""
    return "".join(f"(?:{'|'.join(map(re.escape, {each, each.lower(), each.upper()}))})" for each in word)


def bank_of(course: Course, *, search: str = "", topic: str = "", kind: str = "") -> QuerySet[Question]:
    """Each question comes with all that `draft_of` reads."""
    questions = course.questions.select_related("key__version").prefetch_related("topics", "key__version__passage")
    questions = questions.order_by("created_at", "name")
    for word in search.split()[:10]:
        places = ("name", "key__version__stem", "key__version__passage__title")
        questions = questions.filter(
            Q(*((f"{place}__regex", _in_any_case(word[:100])) for place in places), _connector=Q.OR)
        )
    if kind in QUESTION_TYPES:
        questions = questions.filter(key__version__kind=kind)
    if topic == NO_TOPIC:
        return questions.filter(topics=None)
    return questions if (topic_id := whole_number(topic)) is None else questions.filter(topics=topic_id)


def draft_of(question: Question) -> Draft:
    key, version = question.key, question.key.version
    passage = SharedText(version.passage.title, version.passage_text) if version.passage else None
    topics = [topic.name for topic in question.topics.all()]
    return Draft(
        question.name,
        question.points,
        version.kind,
        version.stem,
        version.content,
        key.data,
        key.feedback,
        topics,
        passage,
    )


@dataclass(frozen=True)
class Listed:
    """A question's line in a list."""

    label: str
    item: Item
    topics: list[str]


def listed_from_bank(question: Question) -> Listed:
    return Listed(question.name, Item(question.key, question.points), [topic.name for topic in question.topics.all()])


def listed_in(quiz: Quiz) -> list[Listed]:
    sheet = sheet_of(quiz.version_id)
    labels, topics = labels_by_question(sheet), topics_by_question(sheet)
    return [
        Listed(labels[item.question_id], item, [topic.name for topic in topics[item.question_id]])
        for item in sheet.entries
        if item.draw is None
    ]


def next_name(course: Course, quiz: Quiz | None) -> str:
    questions = course.questions.filter(items__version=quiz.version_id) if quiz else course.questions.all()
    taken = list(questions.values_list("name", flat=True))
    number = len(taken) + 1
    while f"Q{number}" in taken:
        number += 1
    return f"Q{number}"


def questions_about(passage: Passage) -> QuerySet[Question]:
    return bank_of(passage.course).filter(key__version__passage=passage)


def question_counts(course: Course) -> dict[UUID | None, int]:
    """How many questions each passage has."""
    return dict(course.questions.values_list("key__version__passage").annotate(Count("pk")))


def passage_for_teacher(user: Visitor, passage_id: UUID) -> Passage:
    return get_object_or_404(Passage.objects.select_related("course"), pk=passage_id, course__teachers=user.pk or -1)
