from contextlib import suppress
from uuid import UUID

from django.http import Http404

from curricula.models import ProgrammeStudent
from curricula.queries.planning import Planning
from curricula.services.plans import recheck
from eduadapt.jobs.running import Run


def recheck_plans(run: Run) -> None:
    """Each plan is its own short transaction, and one that is up to date is left alone, so this can be repeated."""
    students = ProgrammeStudent.objects.filter(programme=UUID(run.subject))
    ids = list(students.exclude(plans=None).values_list("pk", flat=True))
    for done, student_id in enumerate(ids):
        run.report(done / len(ids))
        # Read only now, so that a long run never writes what an earlier record or earlier rules would say.
        if student := students.select_related("programme", "transcript").filter(pk=student_id).first():
            planning = Planning(student)
            for plan in student.plans.all():
                with suppress(Http404):  # deleted meanwhile
                    recheck(plan, planning)
