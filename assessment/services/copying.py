"""Copy questions and quizzes to another course. A copy shares its original's results."""

from collections.abc import Collection
from datetime import timedelta
from uuid import UUID, uuid4

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone
from django.utils.crypto import get_random_string

from assessment.drafts import Json, SharedText
from assessment.media_names import REFERENCE
from assessment.models import AnswerKey, Media, Question, QuestionVersion, Quiz, QuizItem, RoutingModel
from assessment.queries.bank import bank_of, draft_of
from assessment.queries.readiness import LEARN
from assessment.services.learning import relearn
from assessment.services.questions import Tag, passages_for
from assessment.services.quizzes import follow_bank
from eduadapt.accounts.typed_codes import ALPHABET
from eduadapt.courses import names
from eduadapt.courses.copies import Copying, duplicate, duplicate_rows
from eduadapt.courses.models import Course, Topic
from eduadapt.courses.services.naming import named
from eduadapt.jobs.queries import latest_job

POOL = "key__version__pool"
ACCESS_CODE_LENGTH = 6


def copy_for_new_term(copying: Copying) -> None:
    source, target = copying.source, copying.target
    _copy_media(Media.objects.filter(course=source), target)
    passages_for(target, (SharedText(each.title, each.text) for each in source.passages.all()))
    _copy_bank(source.questions.all(), target)
    for quiz in Quiz.objects.filter(activity__course=source).select_related("activity", "version"):
        if not Quiz.objects.filter(pk=copying.activity(quiz.activity).pk).exists():
            _copy_quiz(quiz, copying)


@transaction.atomic
def copy_questions(source: Course, question_ids: Collection[UUID], target: Course) -> int:
    """Return how many were new to the course."""
    questions = bank_of(source).filter(pk__in=question_ids)
    shown = REFERENCE.findall(repr(list(map(draft_of, questions))))
    _copy_media(Media.objects.filter(course=source, name__in=set(shown)), target)
    if count := _copy_bank(questions, target):
        follow_bank(target)
    return count


@transaction.atomic
def copy_quiz(quiz: Quiz, copying: Copying) -> None:
    """Bring its questions too, unless this act of copying has made the quiz already."""
    if not Quiz.objects.filter(pk=copying.activity(quiz.activity).pk).exists():
        copy_questions(copying.source, list(quiz.version.items.values_list("question", flat=True)), copying.target)
        copy = _copy_quiz(quiz, copying)
        # Questions that the course already had may have other points or topics there.
        follow_bank(copying.target, list(copy.version.items.values_list("question", flat=True)))


def _copy_media(media: QuerySet[Media], target: Course) -> None:
    Media.objects.bulk_create((duplicate(each, course=target) for each in media), ignore_conflicts=True)


def _copy_bank(questions: QuerySet[Question], target: Course) -> int:
    """Copy the current content and key of those that the course lacks, in the bank's order."""
    new = questions.exclude(key__version__pool__in=target.questions.values(POOL))
    rows = list(new.order_by("created_at", "name").values_list("pk", "key", "key__version", "key__version__passage"))
    in_passages = new.exclude(key__version__passage=None).order_by()
    texts = {
        passage: SharedText(title, text)
        for passage, title, text in in_passages.values_list(
            "key__version__passage", "key__version__passage__title", "key__version__passage__text"
        ).distinct()
    }
    passages = passages_for(target, texts.values())
    tags = list(Tag.objects.filter(question__in=new.order_by().values("pk")).values_list("question", "topic", "pk"))
    topics = _topics_in(target, {topic for _question, topic, _pk in tags})
    now, copies, entries, versions, keys = timezone.now(), {}, [], [], []
    for place, (question, key, version, passage) in enumerate(rows):
        copies[question], new_key, new_version = uuid4(), uuid4(), uuid4()
        entries.append((copies[question], target.pk, new_key, question, now + timedelta(microseconds=place), question))
        versions.append((new_version, copies[question], passage and passages[texts[passage]].pk, version))
        keys.append((new_key, new_version, key))
    duplicate_rows(Question, ["id", "course", "key", "copied_from", "created_at"], entries)
    duplicate_rows(QuestionVersion, ["id", "question", "passage"], versions)
    duplicate_rows(AnswerKey, ["id", "version"], keys)
    new_tags = {(copies[question], topics[topic]): pk for question, topic, pk in tags if question in copies}
    duplicate_rows(Tag, ["question", "topic"], ((*tag, pk) for tag, pk in new_tags.items()))
    return len(rows)


def _topics_in(target: Course, topic_ids: Collection[int]) -> dict[int, int]:
    """Return the id of each topic's namesake there, made where missing."""
    originals = dict(Topic.objects.filter(pk__in=topic_ids).values_list("pk", "name"))
    namesakes = named(Topic, target, originals.values())
    return {pk: namesakes[names.key(name)].pk for pk, name in originals.items()}


def _copy_quiz(quiz: Quiz, copying: Copying) -> Quiz:
    """Its questions must be in the course's bank already."""
    activity, target = copying.activity(quiz.activity), copying.target
    version = duplicate(quiz.version, quiz=None, draws=[_draw_in(target, draw) for draw in quiz.version.draws])
    copy = duplicate(quiz, activity=activity, version=version, model=None, **copying.moved_dates(quiz))
    copy.pilot_group = copying.groups.get(quiz.pilot_group_id)
    if copy.mode == Quiz.Mode.PILOT_FIRST and copy.pilot_group is None:
        copy.mode = Quiz.Mode.ADAPTIVE
    # What was opened up to the last class must not be open to the next.
    copy.access_code = quiz.access_code and get_random_string(ACCESS_CODE_LENGTH, ALPHABET)
    copy.shows_answers = quiz.shows_answers and not quiz.is_exam
    if quiz.model_id:
        copy.model_id = uuid4()
        duplicate_rows(RoutingModel, ["id", "quiz"], [(copy.model_id, copy.pk, quiz.model_id)])
    version.quiz = copy
    copy.save(force_insert=True)
    version.save(force_insert=True)
    items = dict(quiz.version.items.values_list("pk", f"question__{POOL}"))
    twins = _twins_in(target, items.values())
    duplicate_rows(
        QuizItem, ["version", "question", "key"], ((version.pk, *twins[pool], pk) for pk, pool in items.items())
    )
    job = latest_job(LEARN, str(quiz.pk))
    if job and (job.is_pending or job.has_failed):
        relearn(copy)
    return copy


def _twins_in(target: Course, pools: Collection[UUID]) -> dict[UUID, tuple[UUID, UUID]]:
    """Return the ids of the course's question in each of these pools, and of its key."""
    # The course is checked here: asked for it, SQLite would read through its whole bank.
    found = QuestionVersion.objects.filter(pool__in=pools, question__key__version=F("pk"))
    rows = found.values_list("question__course", "pool", "question", "question__key")
    return {pool: (question, key) for course, pool, question, key in rows if course == target.pk}


def _draw_in(target: Course, draw: Json) -> Json:
    """A draw whose topic has been deleted goes on naming it, and keeps its questions."""
    left_out = _twins_in(target, set(Question.objects.filter(pk__in=draw["without"]).values_list(POOL, flat=True)))
    topic = _topics_in(target, [draw["topic"]]).get(draw["topic"], draw["topic"])
    return draw | {"topic": topic, "without": [str(question) for question, _key in left_out.values()]}
