"""Fetch objects for a user. Whatever a user may not see does not exist for them."""

from uuid import UUID

from django.contrib.auth.models import AnonymousUser
from django.shortcuts import get_object_or_404

from eduadapt.accounts.models import User
from eduadapt.courses.models import Activity, Course, Enrolment, StagedFile

Visitor = User | AnonymousUser


def course_for_teacher(user: Visitor, course_id: UUID) -> Course:
    return get_object_or_404(Course, pk=course_id, teachers=_id(user))


def teaches(user: Visitor, course_id: UUID) -> bool:
    return Course.objects.filter(pk=course_id, teachers=_id(user)).exists()


def enrolment_for_student(user: Visitor, course_id: UUID) -> Enrolment:
    enrolments = Enrolment.objects.select_related("course", "learner")
    return get_object_or_404(enrolments, course=course_id, learner__user=_id(user), status=Enrolment.Status.ACTIVE)


def staged_file_for(user: Visitor, course: Course, file_id: UUID) -> StagedFile:
    return get_object_or_404(StagedFile, pk=file_id, course=course, user=_id(user))


def activity_for_teacher(user: Visitor, activity_id: UUID) -> Activity:
    return get_object_or_404(Activity.objects.select_related("course"), pk=activity_id, course__teachers=_id(user))


def enrolment_for_teacher(user: Visitor, enrolment_id: UUID) -> Enrolment:
    """A student of the teacher's, enrolled or withdrawn. Someone who is only invited is not theirs yet."""
    enrolments = Enrolment.objects.select_related("course", "group", "learner__user")
    return get_object_or_404(
        enrolments.exclude(status=Enrolment.Status.INVITED), pk=enrolment_id, course__teachers=_id(user)
    )


def invitation_for(user: Visitor, enrolment_id: UUID) -> Enrolment:
    invitations = Enrolment.objects.filter(status=Enrolment.Status.INVITED, course__deleted_at=None)
    return get_object_or_404(invitations, pk=enrolment_id, learner__user=_id(user))


def _id(user: Visitor) -> int:
    # None would match every learner without an account, and every course without a teacher.
    return user.pk or -1
