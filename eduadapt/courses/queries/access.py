"""Fetch objects for a user. Whatever a user may not see does not exist for them."""

from uuid import UUID

from django.contrib.auth.models import AnonymousUser
from django.shortcuts import get_object_or_404

from eduadapt.accounts.models import User
from eduadapt.courses.models import Course, Enrolment, StagedFile

Visitor = User | AnonymousUser


def course_for_teacher(user: Visitor, course_id: UUID) -> Course:
    return get_object_or_404(Course, pk=course_id, teachers=user.pk)


def teaches(user: Visitor, course_id: UUID) -> bool:
    return Course.objects.filter(pk=course_id, teachers=user.pk).exists()


def enrolment_for_student(user: Visitor, course_id: UUID) -> Enrolment:
    enrolments = Enrolment.objects.select_related("course", "learner")
    return get_object_or_404(enrolments, course=course_id, learner__user=user.pk, status=Enrolment.Status.ACTIVE)


def staged_file_for(user: Visitor, course: Course, file_id: UUID) -> StagedFile:
    return get_object_or_404(StagedFile, pk=file_id, course=course, user=user.pk)
