"""What the benchmarks that run in one process share."""

import os
import resource
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from time import process_time
from typing import Any, TypeVar

from benchmarks.site.processes import environment

T = TypeVar("T")


def timed(work: Callable[[], T]) -> tuple[float, T]:
    """The seconds of CPU that it took, and what it returned."""
    start = process_time()
    outcome = work()
    return process_time() - start, outcome


def peak_mb() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1024**2 if sys.platform == "darwin" else 1024)


@contextmanager
def new_site() -> Iterator[Path]:
    """Start Django on a new SQLite database in a throwaway folder. Models can be imported only after this."""
    import django
    from django.core.management import call_command

    with tempfile.TemporaryDirectory() as home:
        variables = environment(Path(home), DJANGO_SETTINGS_MODULE="eduadapt.settings")
        os.environ.clear()
        os.environ.update(variables)
        django.setup()
        call_command("migrate", verbosity=0)
        yield Path(home)


def new_course() -> tuple[Any, Any]:
    """An empty course, and a test client that is signed in as its teacher."""
    from django.test import Client

    from eduadapt.accounts.models import User
    from eduadapt.courses.models import Course

    course, client = Course.objects.create(title="Speed"), Client(SERVER_NAME="localhost")
    course.teachers.add(teacher := User.objects.create(username=str(course.pk), is_teacher=True))
    client.force_login(teacher)
    return course, client
