"""Ask the worker to bring a course's portraits up to date."""

from datetime import datetime, timedelta
from uuid import UUID

from django.utils import timezone

from eduadapt.courses.models import Activity, Course, Enrolment, Result
from eduadapt.jobs.models import Job
from eduadapt.jobs.queries import latest_job
from eduadapt.jobs.services import request_job
from eduadapt.portraits.models import Portrait

REFRESH = "portraits.refresh"
RECALL = "portraits.recall"
DAILY = "portraits.daily"
# A class hands in over some minutes, and one refresh serves them all.
SECONDS_AFTER_RESULTS = 120
STALE_AFTER = timedelta(hours=1)


def request_refresh(course: Course) -> Job:
    """At once, as after an import."""
    return request_job(REFRESH, str(course.pk))


def keep_fresh(course: Course) -> Job | None:
    """For pages: refresh portraits that are missing or stale. Return the job to show, if one is pending or failed."""
    job = latest_job(REFRESH, str(course.pk))
    if job and job.has_failed and job.finished_at and job.finished_at > timezone.now() - STALE_AFTER:
        return job
    if job and job.is_pending:
        return request_refresh(course) if job.start_at > timezone.now() and not job.tries else job
    return request_refresh(course) if _is_stale(course) else None


def request_recall(course: Course, moment: datetime) -> Job:
    return request_job(RECALL, f"{course.pk} {moment.isoformat()}")


def _is_stale(course: Course) -> bool:
    stored, now = (
        course.portraits.filter(is_for_students=False).only("course", "moment", "students").first(),
        timezone.now(),
    )
    return (
        stored is None
        or stored.moment < now - STALE_AFTER
        or stored.students != course.enrolments.filter(status=Enrolment.Status.ACTIVE).count()
        or Result.objects.filter(activity__course=course, known_at__range=(stored.moment, now)).exists()
    )


def refresh_after_results(activity: Activity, learner_ids: set[UUID]) -> None:
    request_job(REFRESH, str(activity.course_id), delay=SECONDS_AFTER_RESULTS)


def refresh_after_change(course_id: UUID) -> None:
    request_job(REFRESH, str(course_id))


def merge_portraits(course_id: UUID, duplicate_id: UUID, kept_id: UUID) -> None:
    Portrait.objects.filter(whole_class__course=course_id, learner=duplicate_id).delete()
    refresh_after_change(course_id)
