"""Fetch objects for a user. Whatever a user may not see does not exist for them."""

from uuid import UUID

from django.db.models import Exists, F, OuterRef, QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404

from assessment.models import Attempt, Question, Quiz
from eduadapt.courses.models import Assignment, Enrolment
from eduadapt.courses.queries.access import Visitor, enrolment_for_student
from eduadapt.courses.queries.assignments import assignment_for
from eduadapt.prepared import prepared


def question_for_teacher(user: Visitor, question_id: UUID) -> Question:
    questions = Question.objects.select_related("course", "key__version")
    return get_object_or_404(questions, pk=question_id, course__teachers=user.pk)


def quiz_taught_by(user: Visitor, quiz_id: UUID) -> Quiz | None:
    quizzes = Quiz.objects.select_related("activity__course")
    return quizzes.filter(pk=quiz_id, activity__course__teachers=user.pk).first()


def quiz_for_teacher(user: Visitor, quiz_id: UUID) -> Quiz:
    if quiz := quiz_taught_by(user, quiz_id):
        return quiz
    raise Http404


def quiz_for_student(user: Visitor, quiz_id: UUID) -> tuple[Quiz, Enrolment, Assignment]:
    quiz = get_object_or_404(Quiz.objects.select_related("activity__course"), pk=quiz_id)
    enrolment = enrolment_for_student(user, quiz.activity.course_id)
    if assignment := assignment_for(quiz.activity, enrolment):
        return quiz, enrolment, assignment
    raise Http404


def attempts_of_student(user_id: int | None) -> QuerySet[Attempt]:
    """A student keeps their attempt when moved to another group, but not when withdrawn or when it is a draft."""
    return (
        Attempt.objects.standing()
        .select_related("quiz__activity")
        .filter(
            Exists(Assignment.objects.filter(activity=OuterRef("quiz_id"))),
            learner__user=user_id,
            learner__enrolments__course=F("quiz__activity__course"),
            learner__enrolments__status=Enrolment.Status.ACTIVE,
        )
    )


@prepared
def _own_attempts(user_id: int | None, attempt_id: UUID) -> QuerySet[Attempt]:
    return attempts_of_student(user_id).filter(pk=attempt_id)


def attempt_for_student(user: Visitor, attempt_id: UUID) -> Attempt:
    for attempt in _own_attempts(user.pk, attempt_id):
        return attempt
    raise Http404


def attempt_for_teacher(user: Visitor, attempt_id: UUID) -> Attempt:
    attempts = Attempt.objects.select_related("quiz__activity__course", "learner")
    return get_object_or_404(attempts, pk=attempt_id, quiz__activity__course__teachers=user.pk)
