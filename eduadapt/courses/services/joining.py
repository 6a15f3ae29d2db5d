"""Join codes and invitations: the two ways in which someone enters a course by their own choice."""

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from eduadapt.accounts.models import ExternalId, User
from eduadapt.accounts.services import audit
from eduadapt.accounts.services.users import learner_of
from eduadapt.courses.models import Course, Enrolment, Group, JoinCode
from eduadapt.courses.models.courses import new_join_code

Status = Enrolment.Status


def open_code(course: Course, group: Group | None, *, renew: bool = False) -> JoinCode:
    changes = {"is_open": True, "code": new_join_code()} if renew else {"is_open": True}
    return JoinCode.objects.update_or_create(course=course, group=group, defaults=changes)[0]


def close_code(course: Course, group: Group | None) -> None:
    course.join_codes.filter(group=group).update(is_open=False)


@transaction.atomic
def join(user: User, course: Course, group: Group | None) -> Enrolment:
    """A code neither undoes a withdrawal nor takes a student out of the group that their teacher chose."""
    enrolment, is_new = Enrolment.objects.get_or_create(course=course, learner=learner_of(user))
    if enrolment.status == Status.WITHDRAWN:
        raise ValidationError(_("You were withdrawn from this course. Ask your teacher to re-admit you."))
    if is_new or enrolment.status == Status.INVITED:
        audit.record(user, audit.Action.ENROLLED, [user], course=course)
    enrolment.status = Status.ACTIVE
    enrolment.group = enrolment.group or group
    enrolment.save(update_fields=["status", "group"])
    return enrolment


@transaction.atomic
def accept_invitation(invitation: Enrolment) -> None:
    if Enrolment.objects.filter(pk=invitation.pk, status=Status.INVITED).update(status=Status.ACTIVE):
        user = invitation.learner.user
        audit.record(user, audit.Action.ENROLLED, [user], course=invitation.course)


@transaction.atomic
def drop_invitations(course: Course, enrolments: list[Enrolment]) -> None:
    """Leave no row behind: a withdrawn one could be re-admitted without the person's consent."""
    invitations = course.enrolments.filter(pk__in=[each.pk for each in enrolments], status=Status.INVITED)
    ExternalId.objects.filter(source=course.roster_source, learner__in=invitations.values("learner")).delete()
    invitations.delete()
