from curricula.models import Plan
from tests.advising import url
from tests.plans import make_place
from tests.routes import Route


def routes(world):
    place = make_place(world.teacher, world.student)
    plan = place.plans.create(name="Plan 1", terms={"CS200": 1}, unplaced=["MA101"], state=Plan.State.WAITING)
    return {
        "curricula:plans": Route(url("plans", place), {"student"}),
        "curricula:plan": Route(url("plan", plan), {"student"}),
        "curricula:plan_change": Route(url("plan_change", plan), {"student"}, "post"),
        "curricula:plan_settings": Route(url("plan_settings", plan), {"student"}),
        "curricula:plan_review": Route(url("plan_review", plan), {"student", "teacher"}),
        "curricula:plan_export": Route(url("plan_export", plan), {"student", "teacher"}),
    }
