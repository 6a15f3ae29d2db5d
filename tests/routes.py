"""Every route against every role. The access test and the accessibility test both walk this table."""

from dataclasses import dataclass
from types import SimpleNamespace

from django.urls import URLResolver, get_resolver, reverse

from assessment.models import Upload
from assessment.queries.readiness import LEARN
from eduadapt.courses.services.staging import stage_file
from eduadapt.jobs.services import request_job
from tests.quizzes import make_adaptive_quiz, results_csv, simulated_points, sit, url

ROLES = ("anonymous", "student", "classmate", "teacher", "outsider", "administrator")
SIGNED_IN = set(ROLES) - {"anonymous"}


@dataclass(frozen=True)
class Route:
    path: str
    allowed: set[str]
    method: str = "get"


def route_names(patterns=None, prefix=""):
    """The name of every route of the site. Django admin's count as one, and have a test of their own."""
    for pattern in get_resolver().url_patterns if patterns is None else patterns:
        if not isinstance(pattern, URLResolver):
            yield f"{prefix}{pattern.name}"
        elif pattern.namespace == "admin":
            yield "admin:index"
        else:
            yield from route_names(pattern.url_patterns, f"{pattern.namespace}:" if pattern.namespace else prefix)


def make_world(request):
    names = (*SIGNED_IN, "course", "group")
    world = SimpleNamespace(**{name: request.getfixturevalue(name) for name in sorted(names)})
    world.quiz = make_adaptive_quiz(world.course)
    world.activity, world.attempt = world.quiz.activity, sit(world.quiz, world.student, knows=lambda index: index < 8)
    return world


def all_routes(world):
    from tests.routes_base import routes

    job = request_job(LEARN, str(world.quiz.pk), delay=3600)
    return {
        "healthz": Route(reverse("healthz"), set(ROLES)),
        "job_progress": Route(reverse("job_progress", args=[job.pk]), SIGNED_IN),
        "admin:index": Route(reverse("admin:index"), {"administrator"}),
        **routes(world),
        **_assessment_routes(world),
    }


def _assessment_routes(world):
    course, quiz, attempt = world.course, world.quiz, world.attempt
    question, teacher, students = course.questions.first(), {"teacher"}, {"student", "classmate"}
    table = results_csv(simulated_points(3, 14, seed=1)).encode()
    staged = stage_file(world.teacher, course, name="results.csv", content=table)
    rows = [
        ("bank", [course], teacher, "get"),
        ("new_question", [course], teacher, "get"),
        ("edit_question", [question], teacher, "get"),
        ("delete_question", [question], teacher, "post"),
        ("new_quiz", [course], teacher, "get"),
        ("quiz", [quiz], teacher | students, "get"),
        ("arrange", [quiz], teacher, "post"),
        ("pick", [quiz], teacher, "get"),
        ("settings", [quiz], teacher, "get"),
        ("delete_quiz", [quiz], teacher, "post"),
        ("upload", [quiz], teacher, "get"),
        ("table_to_fill_in", [quiz], teacher, "get"),
        ("preview_upload", [quiz, staged], teacher, "get"),
        ("remove_upload", [quiz, Upload.objects.get()], teacher, "post"),
        ("model", [quiz], teacher, "get"),
        ("choose_method", [quiz], teacher, "post"),
        ("learn_again", [quiz], teacher, "post"),
        ("walkthrough", [quiz], teacher, "get"),
        ("report", [quiz], teacher, "get"),
        ("export_csv", [quiz], teacher, "get"),
        ("export_xlsx", [quiz], teacher, "get"),
        ("apply_bands", [quiz], teacher, "post"),
        ("review_attempt", [attempt], teacher, "get"),
        ("start", [quiz], students, "post"),
        ("attempt", [attempt], {"student"}, "get"),
        ("continue_in_full", [attempt], {"student"}, "post"),
        ("reveal_keys", [attempt], {"student"}, "post"),
    ]
    return {f"assessment:{name}": Route(url(name, *things), allowed, method) for name, things, allowed, method in rows}
