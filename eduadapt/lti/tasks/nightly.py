from django.utils import timezone

from eduadapt.jobs.running import Run
from eduadapt.lti.models import Launch
from eduadapt.lti.queries.access import LAUNCH_LASTS, links_in_use
from eduadapt.lti.services.grades import try_again
from eduadapt.lti.services.links import request_roster

SECONDS_BETWEEN_COURSES = 2


def keep_in_step(run: Run) -> None:
    """For courses in use, read the roster, and offer refused grades again: an assignment may have been published."""
    Launch.objects.filter(at__lt=timezone.now() - LAUNCH_LASTS).delete()
    for place, link in enumerate(links_in_use()):
        if link.roster_url:
            request_roster(link, delay=place * SECONDS_BETWEEN_COURSES)
        try_again(link.columns.all(), delay=place * SECONDS_BETWEEN_COURSES)
