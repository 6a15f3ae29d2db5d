"""The demo's people and its two terms: last year's, and this year's copy of it. The apps above add the content."""

from datetime import date, timedelta
from zoneinfo import ZoneInfo

from django.contrib.auth.hashers import make_password
from django.db import transaction
from django.utils import timezone
from django.utils.module_loading import import_string

from eduadapt import registry
from eduadapt.accounts.models import ExternalId, Learner, User
from eduadapt.courses.models import Course, Enrolment, Group, JoinCode
from eduadapt.courses.services.copying import copy_course
from eduadapt.courses.services.courses import create_course
from eduadapt.courses.simulation import FRIDAY, MONDAY, THIS_WEEK, WEEKS, SimulatedStudent, Term

ZONE = "Europe/London"
GROUP_SIZE = 28
PAST_GROUPS, GROUPS = ("8A", "8B", "8C", "8D"), ("8A", "8B", "8C")
VISITOR = "Simulated student B01"


@transaction.atomic
def build_demo() -> dict[str, User]:
    """Fill an empty database, and return the users to print sign-in links for."""
    teacher = User.objects.create_user("demo.teacher", name="Demo teacher", is_teacher=True)
    administrator = User.objects.create_superuser("demo.administrator", name="Demo administrator")
    today = timezone.localdate(timezone=ZoneInfo(ZONE))
    monday = today - timedelta(days=today.weekday(), weeks=THIS_WEEK - 1)
    a_year_before = monday - timedelta(weeks=52)

    course = create_course(teacher, _course("Year 8 Mathematics, last year (demo)", a_year_before), [*PAST_GROUPS])
    past = _fill(Term(course, a_year_before, _enrol(course, "Simulated former student")))

    course = copy_course(teacher, course, _course("Year 8 Mathematics (demo)", monday), assigned=True)
    course.groups.exclude(name__in=GROUPS).delete()
    JoinCode.objects.create(course=course)
    students = _enrol(course, "Simulated student")
    visitor = next(each for each in students if each.enrolment.name == VISITOR)
    _fill(Term(course, monday, students, past, visitor))
    return {"teacher": teacher, "student": User.objects.get(name=VISITOR), "administrator": administrator}


def _course(title: str, monday: date) -> Course:
    return Course(
        title=title, starts_on=monday, ends_on=monday + timedelta(weeks=WEEKS - 1, days=FRIDAY), time_zone=ZONE
    )


def _fill(term: Term) -> Term:
    term.course.enrolments.update(created_at=term.at(0, MONDAY))
    # From the top down, so that the base's portraits find every app's work.
    for path in reversed(registry.demo_builders):
        import_string(path)(term)
    return term


def _enrol(course: Course, title: str) -> list[SimulatedStudent]:
    groups = Group.objects.filter(course=course)
    places = {f"{group.name[1:]}{number:02}": group for group in groups for number in range(1, GROUP_SIZE + 1)}
    prefix, password, now = title.lower().removesuffix("student").replace(" ", "."), make_password(None), timezone.now()
    users = User.objects.bulk_create(
        User(username=f"{prefix}{label.lower()}", name=f"{title} {label}", password=password, last_login=now)
        for label in places
    )
    learners = Learner.objects.bulk_create(Learner(user=user, name=user.name) for user in users)
    ExternalId.objects.bulk_create(
        ExternalId(learner=learner, source=course.roster_source, value=f"8{label}")
        for learner, label in zip(learners, places, strict=True)
    )
    enrolments = Enrolment.objects.bulk_create(
        Enrolment(course=course, learner=learner, group=group)
        for learner, group in zip(learners, places.values(), strict=True)
    )
    return [SimulatedStudent(each, is_steady=each.name == VISITOR) for each in enrolments]
