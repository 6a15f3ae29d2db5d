"""Every route against every role. The access test and the accessibility test both walk this table."""

from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace

from django.urls import URLResolver, get_resolver, reverse

from assessment.queries.readiness import LEARN
from eduadapt.jobs.services import request_job
from tests.quizzes import make_adaptive_quiz, sit, url

ROLES = ("anonymous", "student", "classmate", "teacher", "outsider", "administrator")
SIGNED_IN = set(ROLES) - {"anonymous"}
TEACHER, STUDENTS = {"teacher"}, {"student", "classmate"}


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
    world.question = world.course.questions.get(name="Q1")
    return world


def all_routes(world):
    """Each module of `route_tables` lists one part of the site."""
    job = request_job(LEARN, str(world.quiz.pk), delay=3600)
    found = {
        "healthz": Route(reverse("healthz"), set(ROLES)),
        "job_progress": Route(reverse("job_progress", args=[job.pk]), SIGNED_IN),
        "admin:index": Route(reverse("admin:index"), {"administrator"}),
    }
    for table in sorted(Path(__file__).with_name("route_tables").glob("*.py")):
        found |= import_module(f"tests.route_tables.{table.stem}").routes(world)
    return found


def assessment_routes(*rows):
    """Each row holds a route's name, the things in its address, who may use it, and its method."""
    return {f"assessment:{name}": Route(url(name, *things), allowed, method) for name, things, allowed, method in rows}
