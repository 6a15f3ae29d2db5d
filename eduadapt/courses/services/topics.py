from collections.abc import Iterable

from eduadapt.courses.models import Course, Topic
from eduadapt.courses.services.naming import named


def topics_named(course: Course, names: Iterable[str]) -> list[Topic]:
    """The course's topics of these names, each once and in order, made where missing. Blank names are skipped."""
    return list(named(Topic, course, names).values())
