"""A programme's trained models, read once by each process."""

from threading import Lock
from typing import NamedTuple
from uuid import UUID

from curricula.estimates import Models
from curricula.models import EstimateVersion, Estimator, Programme
from eduadapt import limits

TRAIN = "curricula.train"
VALIDATE = "curricula.validate"
MOST_KEPT = 64 * limits.MEGABYTE


class Kept(NamedTuple):
    version: UUID
    size: int
    models: Models


# One version for each programme, the least recently used first.
_kept: dict[UUID, Kept] = {}
_lock = Lock()


def estimator_of(programme: Programme) -> Estimator:
    return Estimator.objects.filter(programme=programme).first() or Estimator(programme=programme)


def models_of(estimator: Estimator) -> Models | None:
    """None until the first training."""
    if estimator.current_id is None:
        return None
    with _lock:
        kept = _kept.pop(estimator.pk, None)
        if kept is None or kept.version != estimator.current_id:
            kept = read_current(estimator.pk)
        if kept is None:
            return None
        while _kept and kept.size + sum(each.size for each in _kept.values()) > MOST_KEPT:
            del _kept[next(iter(_kept))]
        _kept[estimator.pk] = kept
        return kept.models


def read_current(programme_id: UUID) -> Kept | None:
    """Through the pointer, since a version is deleted as soon as another takes its place."""
    found = EstimateVersion.objects.filter(estimator=programme_id).values_list("pk", "content").first()
    return Kept(found[0], len(found[1]), Models.from_bytes(bytes(found[1]))) if found else None
