"""The demo's people and course. The apps above add its content."""

from datetime import timedelta

from django.contrib.auth.hashers import make_password
from django.utils import timezone
from django.utils.module_loading import import_string

from eduadapt import registry
from eduadapt.accounts.models import ExternalId, Learner, User
from eduadapt.courses.models import Course, Enrolment, Group, JoinCode

GROUP_SIZE = 28


def build_demo() -> dict[str, User]:
    """Fill an empty database, and return the users to print sign-in links for."""
    teacher = User.objects.create_user("demo.teacher", name="Demo teacher", is_teacher=True)
    administrator = User.objects.create_superuser("demo.administrator", name="Demo administrator")
    today = timezone.localdate()
    course = Course.objects.create(
        title="Year 8 Mathematics (demo)", starts_on=today - timedelta(weeks=6), time_zone="Europe/London"
    )
    course.teachers.add(teacher)
    JoinCode.objects.create(course=course)
    students = {letter: _add_group(course, letter) for letter in "ABC"}
    for path in registry.demo_builders:
        import_string(path)(course)
    return {"teacher": teacher, "student": students["B"][0], "administrator": administrator}


def _add_group(course: Course, letter: str) -> list[User]:
    group = Group.objects.create(course=course, name=f"8{letter}")
    labels = [f"{letter}{number:02}" for number in range(1, GROUP_SIZE + 1)]
    users = User.objects.bulk_create(
        User(
            username=f"simulated.{label.lower()}",
            name=f"Simulated student {label}",
            password=make_password(None),
            last_login=timezone.now(),
        )
        for label in labels
    )
    learners = Learner.objects.bulk_create(Learner(user=user, name=user.name) for user in users)
    Enrolment.objects.bulk_create(Enrolment(course=course, learner=learner, group=group) for learner in learners)
    ExternalId.objects.bulk_create(
        ExternalId(learner=learner, source=course.roster_source, value=f"8{label}")
        for learner, label in zip(learners, labels, strict=True)
    )
    return users
