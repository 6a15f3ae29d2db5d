"""Finish copying a large library, in steps short enough to keep no student waiting."""

import time
from uuid import UUID

from eduadapt.jobs.running import Run
from feedback.models import Library
from feedback.services import copying, learning
from feedback.services.batches import PAUSE_SECONDS


def copy_library(run: Run) -> None:
    target = Library.objects.filter(pk=UUID(run.subject)).first()
    if target is None or target.course is None:
        return
    source = target.course.copied_from_id
    ids = copying.teachers_documents(source) if source else []
    for start in range(0, len(ids), copying.COPIED_AT_ONCE):
        run.report(start / len(ids))
        with run.publishing():
            copying.copy_documents(ids[start : start + copying.COPIED_AT_ONCE], target)
        time.sleep(PAUSE_SECONDS)
    with run.publishing():
        learning.retrain(target)
