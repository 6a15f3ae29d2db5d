"""The demo's questionnaires and its study, with simulated students."""

from eduadapt.courses.models import Course


def build(course: Course) -> None:
    pass
