from django.urls import reverse

from curricula.models import Plan, ProgrammeStudent
from tests.programmes import make_programme
from tests.routes import TEACHER, Route


def routes(world):
    programme = make_programme(world.teacher, title="Estimated")
    student = ProgrammeStudent.objects.create(
        programme=programme, learner=world.student.learner, number="1", number_key="1", entry_year=2020
    )
    plan = Plan.objects.create(student=student, name="Plan 1", terms={"MA101": 1}, state=Plan.State.WAITING)
    rows = [
        ("estimate", plan, {"student", "teacher"}, "get"),
        ("strengths", plan, {"student"}, "get"),
        ("validation", programme, TEACHER, "get"),
        ("train", programme, TEACHER, "post"),
    ]
    return {
        f"curricula:{name}": Route(reverse(f"curricula:{name}", args=[thing.pk]), allowed, method)
        for name, thing, allowed, method in rows
    }
