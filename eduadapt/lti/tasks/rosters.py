"""Bring a course's people into line with its platform's roster."""

from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _
from lti_tool.models import LtiMembership

from eduadapt import limits
from eduadapt.jobs.running import Run
from eduadapt.lti.claims import ROSTER_SCOPE, Member, Role, is_moodle
from eduadapt.lti.client import LONGEST_WAIT, SHORTEST_WAIT, Client, PlatformError, RefusalError, unreadable
from eduadapt.lti.models import CourseLink
from eduadapt.lti.queries.access import links, links_in_use
from eduadapt.lti.services.links import request_roster
from eduadapt.lti.services.members import admit, leave

# SQLite has one writer, and students are answering.
BATCH = 200


def sync_roster(run: Run) -> None:
    """Nobody changes until the last page has come, so a list that breaks off withdraws nobody."""
    link = links().filter(pk=run.subject).exclude(roster_url="").first()
    if link is None:
        return
    stored, began = CourseLink.objects.filter(pk=link.pk), timezone.now()
    try:
        listed = _fetch(link)
    except PlatformError as error:
        with run.publishing():
            stored.update(roster_problem=str(error))
            if not isinstance(error, RefusalError) and links_in_use().filter(pk=link.pk).exists():
                request_roster(link, delay=LONGEST_WAIT if link.roster_problem else SHORTEST_WAIT)
        return
    members = LtiMembership.objects.filter(context=link.context_id)
    # A launch during the fetch is the later word. And Moodle lists its non-editing teachers as learners.
    settled = Q(datetime_modified__gte=began)
    if is_moodle(link.platform):
        settled |= Q(is_instructor=True, is_active=True)
    left_alone = set(members.filter(settled).values_list("user__sub", flat=True))
    students = [each for each in listed.values() if each.role == Role.STUDENT and each.sub not in left_alone]
    known = members.filter(is_active=True, datetime_modified__lt=began).values_list("user__sub", flat=True)
    leavers = [sub for sub in known if sub not in listed]
    for start in range(0, max(len(students), len(leavers)), BATCH):
        run.report(start / max(len(students), len(leavers)))
        with run.publishing():
            # It may have been deleted or unlinked meanwhile. The lock makes a deletion wait for this batch.
            if not links().filter(pk=link.pk).select_for_update(of=["course"], no_key=True):
                return
            admit(link, students[start : start + BATCH])
            leave(link, leavers[start : start + BATCH])
    stored.update(synced_at=timezone.now(), roster_problem="")


def _fetch(link: CourseLink) -> dict[str, Member]:
    """The active students and teachers. A member with no status is active."""
    listed: dict[str, Member] = {}
    with Client(link.context.deployment) as client:
        for page in client.pages(
            link.roster_url, ROSTER_SCOPE, "application/vnd.ims.lti-nrps.v2.membershipcontainer+json"
        ):
            try:
                active = (each for each in page["members"] if (each.get("status") or "Active") == "Active")
                members = [Member.read(each["user_id"], each["roles"], each) for each in active]
            except (AttributeError, KeyError, TypeError) as error:
                raise unreadable() from error
            listed |= {each.sub: each for each in members if each.role != Role.NONE}
            if len(listed) > limits.MAX_PLATFORM_MEMBERS:
                raise RefusalError(
                    _("The platform lists over %(most)d people.") % {"most": limits.MAX_PLATFORM_MEMBERS}
                )
    if not listed:
        raise RefusalError(_("The platform lists nobody in this course, so nothing was changed here."))
    return listed
