"""Find a course's groups and topics by name."""

from collections.abc import Iterable
from typing import TypeVar

from eduadapt.courses.models import Course, Group, Topic
from eduadapt.courses.names import key, tidy

NAME_LENGTH = 80
Named = TypeVar("Named", Group, Topic)


def named(model: type[Named], course: Course, names: Iterable[str]) -> dict[str, Named]:
    """Get or make one for each name, forgiving case and spacing. The result is keyed by `names.key`."""
    existing = {key(each.name): each for each in model.objects.filter(course=course)}
    found: dict[str, Named] = {}
    for name in filter(None, (tidy(name)[:NAME_LENGTH].rstrip() for name in names)):
        if key(name) not in existing:
            existing[key(name)] = model.objects.get_or_create(course=course, name=name)[0]
        found[key(name)] = existing[key(name)]
    return found
