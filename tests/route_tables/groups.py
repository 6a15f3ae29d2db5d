from django.urls import reverse

from tests.routes import TEACHER, Route


def routes(world):
    pages = ("attention", "class", "comparison", "clusters")
    found = {
        f"portraits:{name}": Route(reverse(f"portraits:{name}", args=[world.course.pk]), TEACHER) for name in pages
    }
    enrolment = world.course.enrolments.get(learner__user=world.student)
    return found | {"portraits:note": Route(reverse("portraits:note", args=[enrolment.pk]), TEACHER, "post")}
