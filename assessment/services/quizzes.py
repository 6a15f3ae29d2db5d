"""Make and change quizzes. Each change to questions or bands makes a new version."""

import uuid
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import timedelta
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db import transaction
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from assessment.models import Attempt, Question, Quiz, QuizItem, QuizVersion
from assessment.queries.sheets import Sheet, sheet_of
from assessment.services.learning import relearn
from eduadapt.courses.models import Activity, Course

QUIZ = "quiz"
MOST_QUESTIONS = 500
# Longer than any page or training that may still be reading an unused version.
UNUSED_VERSIONS_KEPT_FOR = timedelta(hours=1)


@dataclass(frozen=True)
class Bands:
    names: list[str]
    cuts: list[float]
    unit: str

    @classmethod
    def of(cls, version: QuizVersion) -> "Bands":
        return cls(version.bands, version.cuts, version.unit)


@transaction.atomic
def create_quiz(
    course: Course, *, title: str, mode: str = Quiz.Mode.ADAPTIVE, pilot_group_id: int | None = None
) -> Quiz:
    quiz_id, version_id = uuid.uuid4(), uuid.uuid4()
    link = reverse("assessment:quiz", args=[quiz_id])
    activity = Activity.objects.create(
        id=quiz_id, course=course, kind=QUIZ, title=title, link=link, obstacle=_("Add some questions first.")
    )
    quiz = Quiz.objects.create(activity=activity, version_id=version_id, mode=mode, pilot_group_id=pilot_group_id)
    names = [_("not sufficient"), _("sufficient"), _("excellent")]
    QuizVersion.objects.create(id=version_id, quiz=quiz, bands=names, cuts=[50, 80])
    return quiz


@transaction.atomic
def revise(quiz: Quiz, *, arrange: Callable[[list[UUID]], list[UUID]] = list, bands: Bands | None = None) -> None:
    """Make a version from the bank's current questions, which `arrange` may add to, remove or reorder."""
    # Read under the lock, so that two teachers' changes both survive.
    before = sheet_of(Quiz.objects.select_for_update(no_key=True).get(pk=quiz.pk).version_id)
    order = list(dict.fromkeys(arrange([item.question_id for item in before.items])))
    if len(order) > MOST_QUESTIONS:
        raise ValidationError(_("A quiz can have at most %(most)d questions.") % {"most": MOST_QUESTIONS})
    bands = bands or Bands.of(before.version)
    version = QuizVersion.objects.create(quiz=quiz, bands=bands.names, cuts=bands.cuts, unit=bands.unit)
    bank = Question.objects.filter(course=quiz.activity.course_id).in_bulk(order)
    QuizItem.objects.bulk_create(
        QuizItem(version=version, index=index, question_id=pk, key_id=bank[pk].key_id, points=bank[pk].points)
        for index, pk in enumerate(order)
    )
    after = sheet_of(version.pk)
    obstacle = _obstacle(after)
    if obstacle and quiz.activity.assignments.exists():
        raise ValidationError(
            _("Students could not take the quiz after that change. Make it a draft again first, under “Assign”.")
        )
    quiz.version, quiz.activity.obstacle = version, obstacle
    quiz.save(update_fields=["version"])
    quiz.activity.save(update_fields=["obstacle"])
    unused = quiz.versions.filter(attempts=None, created_at__lt=timezone.now() - UNUSED_VERSIONS_KEPT_FOR)
    unused.exclude(pk=before.version.pk).delete()
    if (after.pools, after.scale) != (before.pools, before.scale):
        relearn(quiz)


def _obstacle(sheet: Sheet) -> str:
    if not sheet.items:
        return _("Add some questions first.")
    if count := len(sheet.untyped):
        return ngettext("Type in %(count)d question first.", "Type in %(count)d questions first.", count) % {
            "count": count
        }
    return ""


def add_questions(quiz: Quiz, questions: Sequence[Question]) -> None:
    revise(quiz, arrange=lambda order: order + [question.pk for question in questions])


def remove_question(quiz: Quiz, question_id: UUID) -> None:
    revise(quiz, arrange=lambda order: [each for each in order if each != question_id])


def move_question(quiz: Quiz, question_id: UUID, *, by: int) -> None:
    def moved(order: list[UUID]) -> list[UUID]:
        if question_id in order:
            place = order.index(question_id)
            order.insert(max(0, place + by), order.pop(place))
        return order

    revise(quiz, arrange=moved)


@transaction.atomic
def save_settings(quiz: Quiz, *, title: str, agreement: float, bands: Bands) -> None:
    """Store the options that a form has set on `quiz`, with its title, agreement and bands."""
    has_new_agreement = agreement != quiz.agreement
    quiz.agreement, quiz.activity.title = agreement, title
    # The worker may have switched the model meanwhile, so that field is left alone.
    quiz.save(update_fields=["mode", "pilot_group", "agreement", "allows_exact", "shows_answers"])
    quiz.activity.save(update_fields=["title"])
    if bands != Bands.of(sheet_of(quiz.version_id).version):
        revise(quiz, bands=bands)
    if has_new_agreement:
        relearn(quiz)


def choose_method(quiz: Quiz, method: str) -> None:
    Quiz.objects.filter(pk=quiz.pk).update(method=method)


@transaction.atomic
def delete_quiz(quiz: Quiz) -> None:
    Quiz.objects.select_for_update().get(pk=quiz.pk)
    if Attempt.objects.standing().filter(quiz=quiz).exists():
        raise ValidationError(_("This quiz has results, so it cannot be deleted. You can make it a draft again."))
    quiz.activity.delete()
