from django.urls import reverse

from eduadapt.courses.models import Course
from eduadapt.courses.services.courses import create_course
from eduadapt.courses.services.deleting import delete_course
from tests.routes import SIGNED_IN, TEACHER, Route


def routes(world):
    old = create_course(world.teacher, Course(title="Geometry"), [])
    delete_course(world.teacher, old)
    return {
        "courses:delete": Route(reverse("courses:delete", args=[world.course.pk]), TEACHER, "post"),
        "courses:deleted": Route(reverse("courses:deleted"), SIGNED_IN),
        "courses:restore": Route(reverse("courses:restore", args=[old.pk]), {"teacher", "administrator"}, "post"),
        "accounts:audit": Route(reverse("accounts:audit"), {"administrator"}),
    }
