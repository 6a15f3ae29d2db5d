"""How the catch-up knows whether a model's data has changed since its last training began."""

import hashlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django.db.models import Count, Max, QuerySet
from django.utils.module_loading import import_string

from eduadapt.jobs.kinds import job_kinds


@dataclass(frozen=True)
class Fitted:
    """The models that one kind of job trains."""

    subjects: Callable[[], Iterable[object]]
    # Takes a subject. Cheap figures whose `repr` changes when the data does.
    summary: Callable[[UUID], object]


def tally(rows: QuerySet[Any], *rising: str) -> list[object]:
    """Changes when a row goes, or comes with a higher value of a field in `rising`."""
    return list(rows.aggregate(Count("pk"), *(Max(name) for name in rising)).values())


def stamp_of(kind: str, subject: str) -> str:
    fits = job_kinds[kind].fits
    return hashlib.sha256(repr(import_string(fits).summary(UUID(subject))).encode()).hexdigest() if fits else ""
