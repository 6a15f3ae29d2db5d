"""Correct marks after the event, and keep the history of that."""

from uuid import UUID

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from assessment.drafts import Json
from assessment.models import AnswerKey, Attempt, Mark, Question, Quiz, Regrade, ResultChange, RoutingModel
from assessment.queries.items import Item
from assessment.queries.marking import quizzes_to_regrade
from assessment.queries.sheets import sheet_of
from assessment.services import corrections
from assessment.services.corrections import Correction
from assessment.services.handing_in import end
from assessment.services.history import keep_states
from assessment.services.learning import relearn_sharing
from assessment.services.placing import paper_of
from assessment.services.quizzes import follow_bank, remove_questions, store_sheet
from assessment.services.results import record_results
from eduadapt.accounts.models import Learner, User
from eduadapt.accounts.services import audit
from eduadapt.bulk_reading import read_instances
from eduadapt.prepared import update


def attempts_of(quiz: Quiz, *, lock: bool, **filters: object) -> list[Attempt]:
    """Rows that a later upload replaced are corrected too, since removing that upload brings them back."""
    found = quiz.attempts.filter(**filters).order_by("pk")
    if lock:
        Quiz.objects.select_for_update(no_key=True).get(pk=quiz.pk)
    attempts = read_instances(found.select_for_update(no_key=True) if lock else found)
    learners = {each.pk: each for each in read_instances(Learner.objects.filter(pk__in=found.values("learner")))}
    for attempt in attempts:
        attempt.quiz = quiz
        if learner := learners.get(attempt.learner_id):
            attempt.learner = learner
    return attempts


def store(correction: Correction, description: str, user_id: int | None, *, logged_as: str = "") -> None:
    """The caller has locked the attempts. The audit log gets `logged_as` where the description quotes an answer."""
    quiz = correction.quiz
    AnswerKey.objects.bulk_create(correction.keys)
    for sheet in correction.sheets:
        store_sheet(sheet)
    RoutingModel.objects.bulk_create(correction.models)
    keep_states(correction.attempts, until=timezone.now())
    for attempt in correction.attempts:
        update(attempt, correction.fields)
        # Its last question has just been dropped.
        if not attempt.is_live and attempt.finished_at is None:
            end(attempt)
    for mark in correction.marks:
        mark.user_id = user_id
    Mark.objects.bulk_create(correction.marks, 500)
    regrade = Regrade.objects.create(quiz=quiz, description=description[:400], user_id=user_id)
    for change in correction.changes:
        change.regrade = regrade
    ResultChange.objects.bulk_create(correction.changes, 500)
    _audit(correction, logged_as or description, user_id)
    record_results(quiz)
    relearn_sharing(sheet_of(quiz.version_id))


def _audit(correction: Correction, description: str, user_id: int | None) -> None:
    activity = correction.quiz.activity
    what = f"{activity.title}: {description}"
    changes: list[tuple[audit.Subject, str]] = [
        (each.attempt.learner, f"{what} ({each})") for each in correction.changes
    ]
    teacher = User.objects.filter(pk=user_id or -1).first()
    audit.record_each(teacher, audit.Action.REGRADED, changes or [(None, what)], course=activity.course)


def preview_key(question: Question, *, lock: bool = False) -> list[Correction]:
    """What the question's current key would change, in every quiz that marked it by another."""
    quizzes = quizzes_to_regrade(question)
    return [corrections.with_key(quiz, attempts_of(quiz, lock=lock), question.key) for quiz in quizzes]


@transaction.atomic
def apply_key(question: Question, user_id: int | None, description: str = "") -> list[Correction]:
    applied = preview_key(question, lock=True)
    for correction in applied:
        default = _("Regraded “%(name)s” with its corrected key") % {"name": question.name}
        store(correction, description or default, user_id, logged_as=default)
    return applied


@transaction.atomic
def accept_variant(question: Question, gap: int, text: str, user_id: int | None) -> list[Correction]:
    question = Question.objects.select_for_update(no_key=True).get(pk=question.pk)
    old = question.key
    data: Json = Item(old, question.points).type.accepting(old.data, gap, text)
    question.key = AnswerKey.objects.create(version=old.version, data=data, feedback=old.feedback)
    question.save(update_fields=["key"])
    follow_bank(question.course, [question.pk])
    return apply_key(question, user_id, _("Accepted “%(text)s” for “%(name)s”") % {"text": text, "name": question.name})


def preview_drop(quiz: Quiz, question_id: UUID, *, lock: bool = False) -> Correction:
    attempts = attempts_of(quiz, lock=lock)
    for attempt in attempts:
        sheet = sheet_of(attempt.version_id)
        if paper_of(attempt, sheet) == [sheet.index_of.get(question_id)]:
            raise ValidationError(
                _("For some students this is the only question that counts, so it cannot be dropped.")
            )
    return corrections.without_question(quiz, attempts, question_id)


@transaction.atomic
def drop(quiz: Quiz, question: Question, user_id: int | None) -> Correction:
    """Take the question out of the quiz and out of every result. Its responses stay on record."""
    correction = preview_drop(quiz, question.pk, lock=True)
    remove_questions(quiz, question.pk)
    if correction.attempts:
        store(correction, _("Dropped “%(name)s”") % {"name": question.name}, user_id)
    return correction


def preview_mark(attempt: Attempt, question_id: UUID, mark: Mark, *, lock: bool = False) -> Correction:
    """`mark` holds the teacher's points, criteria and comment."""
    (attempt,) = attempts_of(attempt.quiz, lock=lock, pk=attempt.pk)
    sheet = sheet_of(attempt.version_id)
    index = sheet.index_of.get(question_id)
    if index is None or attempt.earned[index] is None or attempt.is_live:
        raise ValidationError(_("Only a marked answer in a finished attempt can be given another mark."))
    mark.attempt, mark.key, mark.step, mark.is_by_hand = attempt, sheet.askable[index].key, attempt.steps, True
    return corrections.with_marks(attempt.quiz, [mark])


@transaction.atomic
def override(attempt: Attempt, question: Question, mark: Mark, user_id: int | None) -> Correction:
    correction = preview_mark(attempt, question.pk, mark, lock=True)
    description = _("Gave %(points)g for “%(name)s” in one attempt") % {"points": mark.points, "name": question.name}
    store(correction, description, user_id)
    return correction
