from django.urls import reverse

from tests.routes import TEACHER, Route


def routes(world):
    return {"courses:copy": Route(reverse("courses:copy", args=[world.course.pk]), TEACHER)}
