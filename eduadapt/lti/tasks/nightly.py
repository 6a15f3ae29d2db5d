from datetime import timedelta

from django.db.models import Q
from django.utils import timezone

from eduadapt.jobs.running import Run
from eduadapt.lti.models import Launch
from eduadapt.lti.queries.access import LAUNCH_LASTS, links
from eduadapt.lti.services.grades import try_again
from eduadapt.lti.services.links import request_roster

SECONDS_BETWEEN_COURSES = 2
# A platform's course brings no dates. When its term ends it stops listing its students, who have not left.
QUIET_AFTER = timedelta(days=30)


def keep_in_step(run: Run) -> None:
    """For courses in use, read the roster, and offer refused grades again: an assignment may have been published."""
    Launch.objects.filter(at__lt=timezone.now() - LAUNCH_LASTS).delete()
    in_use = links().filter(
        Q(course__ends_on=None) | Q(course__ends_on__gte=timezone.localdate()),
        used_on__gt=timezone.localdate() - QUIET_AFTER,
        context__deployment__is_active=True,
        context__deployment__registration__is_active=True,
    )
    for place, link in enumerate(in_use):
        if link.roster_url:
            request_roster(link, delay=place * SECONDS_BETWEEN_COURSES)
        try_again(link.columns.all(), delay=place * SECONDS_BETWEEN_COURSES)
