"""The daily job that removes for good what was deleted long enough ago."""

from collections.abc import Sequence
from uuid import UUID

from django.core.files.storage import default_storage
from django.db.models import Exists, OuterRef
from django.utils import timezone

from eduadapt import registry
from eduadapt.accounts.models import ExternalId, Learner
from eduadapt.accounts.services import audit
from eduadapt.courses.models import Course
from eduadapt.courses.queries.deleted import KEPT_FOR, deleted_courses
from eduadapt.courses.queries.owners import paths_to, relations_to
from eduadapt.jobs.running import Run
from eduadapt.jobs.services import release_held_jobs

BATCH = 100


def purge_deleted(run: Run) -> None:
    for deleted in deleted_courses().filter(deleted_at__lte=timezone.now() - KEPT_FOR).order_by("deleted_at"):
        _purge(deleted, run)


def _purge(deleted: Course, run: Run) -> None:
    ids = [deleted.pk, *deleted_courses().filter(taken_from=deleted).values_list("pk", flat=True)]
    past_students = _past_students(ids)
    files = [
        row
        for model in registry.shared_file_models
        for row in model.objects.filter(**{f"{paths_to(Course)[model]}__in": ids})
    ]
    activities = list(deleted.activities.all())
    # One at a time, so that SQLite's one writer is soon free for students again.
    for activity in activities:
        with run.publishing():
            activity.delete()
    with run.publishing():
        detail = " ".join(map(str, activities)) if deleted.taken_from else "The whole course"
        audit.record(None, audit.Action.PURGED, [None], detail, course=deleted.taken_from or deleted)
        ExternalId.objects.filter(source=deleted.roster_source).delete()
        deleted.delete()
        release_held_jobs()
    for file in files:
        if not type(file).objects.filter(name=file.name).exists():
            default_storage.delete(file.path)
    for start in range(0, len(past_students), BATCH):
        with run.publishing():
            _forget_unmentioned(past_students[start : start + BATCH])


def _past_students(course_ids: Sequence[UUID]) -> list[UUID]:
    """The learners without an account whom anything in these courses mentions."""
    found: set[UUID] = set()
    for key in relations_to(Learner):
        if path := paths_to(Course).get(key.model):
            rows = key.model._base_manager.filter(**{f"{path}__in": course_ids, f"{key.name}__user": None})
            found.update(filter(None, rows.values_list(key.name, flat=True)))
    return list(found)


def _forget_unmentioned(learner_ids: Sequence[UUID]) -> None:
    mentions = (
        Exists(key.model._base_manager.filter(**{key.name: OuterRef("pk")}))
        for key in relations_to(Learner)
        if key.model is not ExternalId
    )
    Learner.objects.filter(*(~each for each in mentions), pk__in=learner_ids, user=None).delete()
