"""Join a platform's course to one here, and follow what each launch says of it."""

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _
from lti_tool.models import LtiContext, LtiMembership

from eduadapt.accounts.models import User
from eduadapt.accounts.services import audit
from eduadapt.courses.models import Activity, Course
from eduadapt.courses.services.copying import copy_course
from eduadapt.courses.services.courses import create_course
from eduadapt.jobs.services import request_job
from eduadapt.lti.claims import Message
from eduadapt.lti.models import CourseLink
from eduadapt.lti.queries.access import links
from eduadapt.lti.services.grades import note_column
from eduadapt.lti.services.members import admit

SYNC = "lti.roster"
NIGHTLY = "lti.nightly"


@transaction.atomic
def link_course(teacher: User, context: LtiContext, chosen: Course | None, *, copy: bool, time_zone: str) -> None:
    """Use the chosen course or a copy of it, or else make one. If a colleague was quicker, their choice stands."""
    LtiContext.objects.select_for_update(no_key=True).get(pk=context.pk)
    if links().filter(context=context).exists():
        return
    # What is known of it may date from a course that has been deleted.
    CourseLink.objects.filter(context=context).delete()
    LtiMembership.objects.filter(context=context).delete()
    new = Course(title=context.title or _("Untitled course"), time_zone=time_zone)
    if chosen is None:
        chosen = create_course(teacher, new, [])
    elif copy:
        chosen = copy_course(teacher, chosen, new, with_groups=False, with_teachers=False)
    link = CourseLink.objects.create(context=context, course=chosen, linked_by=teacher)
    audit.record(teacher, audit.Action.SETTING_CHANGED, [None], f"Linked to {link} in {link.platform}", course=chosen)


@transaction.atomic
def unlink(teacher: User, link: CourseLink) -> None:
    """Students and results stay."""
    audit.record(teacher, audit.Action.SETTING_CHANGED, [None], f"Unlinked from {link}", course=link.course)
    link.context.delete()


@transaction.atomic
def follow_launch(link: CourseLink, message: Message) -> Activity | None:
    """Return the activity that the launch names, if this course has it."""
    admit(link, [message.member])
    given = {"roster_url": message.roster_url, "columns_url": message.columns_url, "used_on": timezone.localdate()}
    if changes := {name: value for name, value in given.items() if value and value != getattr(link, name)}:
        CourseLink.objects.filter(pk=link.pk).update(**changes)
        if "roster_url" in changes:
            request_roster(link)
    if message.lineage is None:
        return None
    named = Activity.objects.filter(lineage=message.lineage)
    activity = named.filter(course=link.course).first()
    # Deleted work keeps its column, for when it is restored.
    is_away = activity is None and named.filter(course__taken_from=link.course).exists()
    if message.column_url and not message.is_deep_linking and not is_away:
        note_column(link, activity, message.column_url)
    return activity


def request_roster(link: CourseLink, *, delay: float = 0) -> None:
    request_job(SYNC, str(link.pk), delay=delay)
