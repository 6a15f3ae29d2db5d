"""Write the question bank."""

import uuid
from collections.abc import Iterable, Mapping, Sequence

from django.db import transaction
from django.db.models import Q

from assessment.drafts import Draft, SharedText
from assessment.models import AnswerKey, Mark, Passage, Question, QuestionVersion, Quiz, QuizItem, QuizVersion, Response
from assessment.queries.bank import draft_of
from assessment.queries.changes import Change, change_between
from assessment.services.quizzes import follow_bank
from eduadapt.courses.models import Course
from eduadapt.courses.names import key as comparable_name
from eduadapt.courses.names import tidy
from eduadapt.courses.services.naming import NAME_LENGTH
from eduadapt.courses.services.topics import topics_named

BATCH = 500
Tag = Question.topics.through


def unsaved_key(draft: Draft) -> AnswerKey:
    version = QuestionVersion(kind=draft.kind, stem=draft.stem, content=draft.content)
    version.passage_text = draft.passage.text if draft.passage else ""
    return AnswerKey(version=version, data=draft.key, feedback=draft.feedback)


def passages_for(course: Course, texts: Iterable[SharedText | None]) -> dict[SharedText, Passage]:
    """Get or make the course's passage for each title and text."""
    wanted = dict.fromkeys(filter(None, texts))
    held = {SharedText(each.title, each.text): each for each in course.passages.all()} if wanted else {}
    new = {text: Passage(course=course, title=text.title, text=text.text) for text in wanted if text not in held}
    Passage.objects.bulk_create(new.values())
    return held | new


def _key_for(question: Question, draft: Draft, passages: Mapping[SharedText, Passage]) -> AnswerKey:
    key = unsaved_key(draft)
    key.version.question, key.version.passage = question, passages[draft.passage] if draft.passage else None
    return key


def create_question(course: Course, draft: Draft) -> Question:
    return create_questions(course, [draft])[0]


@transaction.atomic
def create_questions(course: Course, drafts: Sequence[Draft]) -> list[Question]:
    """Add the drafts to the bank, in order."""
    passages = passages_for(course, (draft.passage for draft in drafts))
    names = dict.fromkeys(name for draft in drafts for name in draft.topics)
    topics = {comparable_name(topic.name): topic for topic in topics_named(course, names)} if names else {}
    topic_of = {name: topics.get(comparable_name(tidy(name)[:NAME_LENGTH])) for name in names}
    created: list[Question] = []
    for start in range(0, len(drafts), BATCH):
        questions, tags = [], []
        for draft in drafts[start : start + BATCH]:
            question = Question(course=course, name=draft.name, points=draft.points)
            question.key = _key_for(question, draft, passages)
            questions.append(question)
            its_topics = {topic.pk for name in draft.topics if (topic := topic_of[name])}
            tags += [Tag(question_id=question.pk, topic_id=topic) for topic in its_topics]
        created += Question.objects.bulk_create(questions)
        QuestionVersion.objects.bulk_create(question.key.version for question in questions)
        AnswerKey.objects.bulk_create(question.key for question in questions)
        Tag.objects.bulk_create(tags)
    if topics:
        follow_bank(course)
    return created


def _shown(version: QuestionVersion) -> tuple[object, ...]:
    return version.kind, version.stem, version.content, version.passage_id, version.passage_text


@transaction.atomic
def revise_questions(course: Course, drafts: Mapping[Question, Draft], *, keep_results: bool) -> None:
    """Change all but their topics, for attempts that start from now on.

    `keep_results` is the teacher's word that a change of wording leaves a question as hard as it was.
    """
    passages, versions, keys = passages_for(course, (draft.passage for draft in drafts.values())), [], []
    for question, draft in drafts.items():
        old, key = question.key, _key_for(question, draft, passages)
        if _shown(key.version) == _shown(old.version):
            key.version = old.version
        else:
            change = change_between(draft_of(question), draft)
            keeps_pool = change is Change.HARMLESS or (change is Change.WORDING and keep_results)
            key.version.pool = old.version.pool if keeps_pool else uuid.uuid4()
            versions.append(key.version)
        if (key.version, key.data, key.feedback) != (old.version, old.data, old.feedback):
            keys.append(key)
            question.key = key
        question.name, question.points = draft.name, draft.points
    QuestionVersion.objects.bulk_create(versions, BATCH)
    AnswerKey.objects.bulk_create(keys, BATCH)
    fields = ["name", "points", "key"]
    Question.objects.bulk_create(drafts, BATCH, update_conflicts=True, unique_fields=["id"], update_fields=fields)
    follow_bank(course, [question.pk for question in drafts])


@transaction.atomic
def update_question(question: Question, draft: Draft, *, keep_results: bool = True) -> None:
    question.topics.set(topics_named(question.course, draft.topics))
    revise_questions(question.course, {question: draft}, keep_results=keep_results)


@transaction.atomic
def delete_questions(course: Course, questions: Sequence[Question]) -> int:
    """Delete those that no quiz asks and nobody has answered, and return how many those were."""
    quizzes = Quiz.objects.filter(Q(activity__course=course) | Q(activity__course__taken_from=course))
    versions = QuizVersion.objects.filter(quiz__in=quizzes)
    in_use = versions.filter(Q(attempts__isnull=False) | Q(pk__in=quizzes.values("version")))
    unused = (
        course.questions.filter(pk__in=[question.pk for question in questions])
        .exclude(pk__in=QuizItem.objects.filter(version__in=in_use).values("question"))
        .exclude(pk__in=Response.objects.filter(attempt__quiz__in=quizzes).values("question"))
        .exclude(pk__in=Mark.objects.filter(attempt__quiz__in=quizzes).values("key__version__question"))
    )
    ids = list(unused.values_list("pk", flat=True))
    versions.filter(pk__in=QuizItem.objects.filter(question__in=ids).values("version")).delete()
    for start in range(0, len(ids), BATCH):
        Question.objects.filter(pk__in=ids[start : start + BATCH]).delete()
    return len(ids)
