"""Keep a course's people as its platform has them. Only a change there makes one here, so a teacher's own stand."""

from collections.abc import Collection, Sequence
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _
from lti_tool.models import LtiMembership

from eduadapt import registry
from eduadapt.accounts.models import Learner, User
from eduadapt.accounts.services import audit
from eduadapt.courses.models import Enrolment
from eduadapt.courses.services.rosters import learners_of
from eduadapt.lti.claims import Member
from eduadapt.lti.models import CourseLink, Grade
from eduadapt.lti.services.accounts import identities
from eduadapt.lti.services.grades import request_course_grades

Status = Enrolment.Status


@transaction.atomic
def admit(link: CourseLink, members: Sequence[Member]) -> None:
    """Each of these is a student or a teacher of the platform's course now."""
    people = identities(link.platform, members)
    known = LtiMembership.objects.filter(context=link.context_id, user__in=people.values(), is_active=True)
    taught = dict(known.values_list("user__sub", "is_instructor"))
    changed = [each for each in members if taught.get(each.sub) != each.teaches]
    if not changed:
        return
    leave(link, [each.sub for each in changed if each.sub in taught])
    LtiMembership.objects.bulk_create(
        (
            LtiMembership(
                context_id=link.context_id,
                user=people[each.sub],
                is_instructor=each.teaches,
                is_learner=not each.teaches,
            )
            for each in changed
        ),
        update_conflicts=True,
        unique_fields=["user", "context"],
        update_fields=["is_instructor", "is_learner", "is_active", "datetime_modified"],
    )
    staff = set(link.course.teachers.all())
    arrivals = {people[each.sub].auth_user: each for each in changed if people[each.sub].auth_user not in staff}
    teachers = [user for user, member in arrivals.items() if member.teaches]
    link.course.teachers.add(*teachers)
    _record(link, audit.Action.TEACHER_ADDED, teachers)
    _enrol(link, {user: member for user, member in arrivals.items() if not member.teaches})


def _enrol(link: CourseLink, students: dict[User, Member]) -> None:
    if not students:
        return
    places = link.course.enrolments.filter(learner__user__in=students)
    _record(link, audit.Action.READMITTED, _users(places.filter(status=Status.WITHDRAWN)))
    known = set(_users(places.exclude(status=Status.INVITED)))
    _record(link, audit.Action.ENROLLED, [user for user in students if user not in known])
    places.update(status=Status.ACTIVE)
    Enrolment.objects.bulk_create(
        (
            Enrolment(course=link.course, learner=learner, listed_name=member.name, listed_email=member.email)
            for learner, member in zip(learners_of(list(students)), students.values(), strict=True)
        ),
        ignore_conflicts=True,
    )
    registry.announce_facts(link.course_id)


@transaction.atomic
def leave(link: CourseLink, subs: Collection[str]) -> None:
    """Nothing is deleted. Someone who is still in another of the course's sections stays, and so does its linker."""
    leaving = LtiMembership.objects.filter(context=link.context_id, user__sub__in=subs, is_active=True)
    gone = list(leaving.values_list("user__auth_user", "is_instructor"))
    if not gone:
        return
    leaving.update(is_active=False, datetime_modified=timezone.now())
    staying = LtiMembership.objects.filter(
        context__link__course=link.course_id,
        context__deployment__is_active=True,
        context__deployment__registration__is_active=True,
        is_active=True,
    )
    students = link.course.enrolments.filter(
        status=Status.ACTIVE, learner__user__in=[user for user, taught in gone if not taught]
    ).exclude(learner__user__lti_users__memberships__in=staying.filter(is_learner=True))
    _record(link, audit.Action.WITHDRAWN, _users(students))
    students.update(status=Status.WITHDRAWN)
    teachers = link.course.teachers.filter(
        pk__in=[user for user, taught in gone if taught and user != link.linked_by_id]
    )
    removed = list(teachers.exclude(lti_users__memberships__in=staying.filter(is_instructor=True)))
    link.course.teachers.remove(*removed)
    _record(link, audit.Action.TEACHER_REMOVED, removed)
    registry.announce_facts(link.course_id)


def merge_learners(course_id: UUID, duplicate_id: UUID, kept_id: UUID) -> None:
    """The platform's student must be the one who is kept: their launches and grades go by that account."""
    duplicate = Learner.objects.get(pk=duplicate_id)
    members = LtiMembership.objects.filter(context__link__course=course_id, is_learner=True, is_active=True)
    if members.filter(user__auth_user__learner=duplicate).exists():
        words = _("“%(name)s” comes from your learning platform. Keep that one, or remove them there first.")
        raise ValidationError(words % {"name": duplicate})
    Grade.objects.filter(column__link__course=course_id, learner=duplicate).delete()
    request_course_grades(course_id)


def _users(enrolments: QuerySet[Enrolment]) -> list[User]:
    return list(User.objects.filter(learner__enrolments__in=enrolments))


def _record(link: CourseLink, action: audit.Action, users: list[User]) -> None:
    audit.record(None, action, users, f"As in {link.platform}", course=link.course)
