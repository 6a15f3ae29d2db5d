from datetime import datetime

from django.db import transaction
from django.utils import timezone

from eduadapt.accounts.models import Learner
from feedback.models import Document, Rating
from feedback.queries.ratings import own_stars
from feedback.services import learning, reading_lists


@transaction.atomic
def rate(learner: Learner, document: Document, stars: int | None, *, at: datetime | None = None) -> None:
    """From 1 (too easy) to 5 (too hard); None withdraws. Sending the same rating again changes nothing."""
    if own_stars(learner, [document.pk]).get(document.pk) != stars:
        Rating.objects.create(learner=learner, document=document, stars=stars, at=at or timezone.now())
        reading_lists.follow_rating(learner.pk, document)
        learning.rating_changed(document.library, learner)
