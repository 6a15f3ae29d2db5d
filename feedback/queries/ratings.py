from collections.abc import Iterable

from django.db.models import Exists, OuterRef, QuerySet

from eduadapt.accounts.models import Learner
from feedback.models import Rating


def current_ratings() -> QuerySet[Rating]:
    """Each learner's last rating of each document, unless it was withdrawn."""
    later = Rating.objects.filter(learner=OuterRef("learner"), document=OuterRef("document"), pk__gt=OuterRef("pk"))
    return Rating.objects.filter(~Exists(later), stars__isnull=False)


def own_stars(learner: Learner | None, document_ids: Iterable[int]) -> dict[int, int | None]:
    """By document id."""
    if learner is None:
        return {}
    return dict(current_ratings().filter(learner=learner, document__in=document_ids).values_list("document", "stars"))
