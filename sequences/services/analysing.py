"""Ask the worker to analyse a study, together with every other of its series."""

from django.db.models import QuerySet

from eduadapt.courses.models import Activity, Course
from eduadapt.jobs.services import request_job
from sequences.models import Study

ANALYSE = "sequences.analyse"
FORGET = "sequences.forget"
# A class hands in its posttests within minutes, and one analysis can take them all.
GATHERING_SECONDS = 30


def request_analysis(study: Study, *, delay: float = GATHERING_SECONDS) -> None:
    request_job(ANALYSE, str(study.series), delay=delay)


def follow_deletion(course: Course, activities: QuerySet[Activity]) -> None:
    """The other terms of each series lose or regain this one's students."""
    series = Study.objects.filter(activity__in=activities).exclude(handed_out_at=None).values("series")
    for study in Study.objects.filter(series__in=series, activity__course__deleted_at=None).order_by("series"):
        request_analysis(study, delay=0)
