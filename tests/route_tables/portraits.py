from django.urls import reverse

from tests.routes import STUDENTS, TEACHER, Route


def routes(world):
    enrolment = world.student.learner.enrolments.get(course=world.course)
    return {
        "portraits:student": Route(reverse("portraits:student", args=[enrolment.pk]), TEACHER),
        "portraits:own": Route(reverse("portraits:own", args=[world.course.pk]), STUDENTS),
    }
