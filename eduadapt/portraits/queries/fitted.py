"""What a course's pass prediction is learned from, for the nightly catch-up."""

from uuid import UUID

from eduadapt.courses.models import Result
from eduadapt.jobs.stamps import Fitted, tally
from eduadapt.portraits.models import Forecast, ImportedRow


def _summary(subject: UUID) -> object:
    if not (forecast := Forecast.objects.filter(course=subject).first()):
        return None
    courses = [forecast.course_id, *forecast.past_courses.values_list("pk", flat=True)]
    return (
        forecast.changed_at,
        tally(Result.objects.filter(activity__course__in=courses), "pk"),
        tally(ImportedRow.objects.filter(table__in=forecast.histories.all()), "pk"),
    )


PASSING = Fitted(lambda: Forecast.objects.values_list("course", flat=True), _summary)
