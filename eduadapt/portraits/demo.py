"""The demo's attendance, its early warning and its teacher's notes."""

from eduadapt.courses.simulation import FINAL_TEST, FRIDAY, LESSONS_A_WEEK, THIS_WEEK, WEEKS, Term
from eduadapt.jobs.models import Job
from eduadapt.jobs.running import run_waiting_jobs
from eduadapt.portraits.models import Note, Risk
from eduadapt.portraits.queries.forecasts import PREDICT
from eduadapt.portraits.services.predicting import set_forecast
from eduadapt.portraits.services.refreshing import REFRESH
from eduadapt.portraits.services.tables import store_table

ATTENDANCE = "Attendance (%)"
NOTES = (
    "Spoke after the lesson, and agreed on homework club on Tuesdays. (Simulated.)",
    "Rang home about the missed lessons. Check again in two weeks. (Simulated.)",
)


def build(term: Term) -> None:
    for week in range(1, THIS_WEEK - 2 if term.earlier else WEEKS + 1):
        _import_attendance(term, week)
    if term.earlier:
        # Predicted once before the last fortnight's attendance comes in, so that it puts some students newly at risk.
        final_test = term.course.activities.get(title=FINAL_TEST)
        set_forecast(term.course, past_courses=[term.earlier.course], quiz=final_test, band="sufficient")
        run_waiting_jobs(PREDICT)
        _write_notes(term)
        _import_attendance(term, THIS_WEEK - 2)
        _import_attendance(term, THIS_WEEK - 1)
    else:
        # Few visitors open last year's portraits, and the page asks for them when one does.
        Job.objects.filter(kind=REFRESH, subject=str(term.course.pk)).delete()


def _import_attendance(term: Term, week: int) -> None:
    """The share of the term's lessons so far, as a school's register gives it each Friday."""
    percents = [
        round(100 - 100 * sum(each.lessons_missed[: week + 1]) / (LESSONS_A_WEEK * week)) for each in term.students
    ]
    known_at = term.at(week, FRIDAY)
    table = store_table(
        term.course,
        f"attendance-week-{week}-simulated.csv",
        {ATTENDANCE: percents},
        learners=list(term.by_learner),
        known={ATTENDANCE: known_at},
    )
    term.course.imported_tables.filter(pk=table.pk).update(created_at=known_at, published_at=known_at)


def _write_notes(term: Term) -> None:
    risks = Risk.objects.filter(model__forecast__course=term.course).order_by("chance")
    for day, (risk, text) in enumerate(zip(risks[: len(NOTES)], NOTES, strict=False)):
        enrolment = term.course.enrolments.get(learner=risk.learner_id)
        note = Note.objects.create(enrolment=enrolment, author=term.course.teachers.first(), text=text)
        Note.objects.filter(pk=note.pk).update(written_at=term.at(THIS_WEEK - 1, day))
