"""Fetch a questionnaire for a user, and say how it stands."""

from uuid import UUID

from django.http import Http404
from django.shortcuts import get_object_or_404
from django.urls import reverse

from eduadapt import registry
from eduadapt.courses.models import Course, Enrolment, Result
from eduadapt.courses.queries.access import Visitor, activity_for_teacher, enrolment_for_student
from eduadapt.courses.queries.assignments import assignment_for
from eduadapt.courses.queries.work import FINISHED
from sequences.models.questionnaires import Questionnaire, Tally


def questionnaire_for_teacher(user: Visitor, questionnaire_id: UUID) -> Questionnaire:
    activity = activity_for_teacher(user, questionnaire_id)
    questionnaire = get_object_or_404(Questionnaire, pk=activity.pk)
    questionnaire.activity = activity
    return questionnaire


def questionnaire_for_student(user: Visitor, questionnaire_id: UUID) -> tuple[Questionnaire, Enrolment]:
    """One that they have been given, or have finished."""
    questionnaire = get_object_or_404(Questionnaire.objects.select_related("activity"), pk=questionnaire_id)
    enrolment = enrolment_for_student(user, questionnaire.activity.course_id)
    if not assignment_for(questionnaire.activity, enrolment) and not has_finished(questionnaire, enrolment):
        raise Http404
    return questionnaire, enrolment


def has_finished(questionnaire: Questionnaire, enrolment: Enrolment) -> bool:
    if questionnaire.is_anonymous:
        results = Result.objects.filter(activity=questionnaire.pk, learner=enrolment.learner_id)
        return results.filter(status__in=FINISHED).exists()
    return questionnaire.replies.filter(learner=enrolment.learner_id).exclude(finished_at=None).exists()


def is_frozen(questionnaire: Questionnaire) -> bool:
    """Anonymous answers cannot be scored again, and a question changed between two students would mark one out."""
    return Tally.objects.filter(questionnaire=questionnaire).exists()


def has_answers(questionnaire: Questionnaire) -> bool:
    return questionnaire.replies.exists() or is_frozen(questionnaire)


def anonymous_results(course: Course) -> list[registry.Notice]:
    anonymous = Questionnaire.objects.filter(activity__course=course, is_anonymous=True)
    return [
        registry.Notice(course.pk, title, reverse("sequences:questionnaire_results", args=[pk]))
        for pk, title in anonymous.order_by("activity__created_at").values_list("pk", "activity__title")
    ]
