"""Keep a library's models up to date. Each of these is called inside the transaction that made the change."""

from eduadapt.accounts.models import Learner
from eduadapt.jobs.services import request_job
from feedback.models import Document, Library, Rating
from feedback.queries.learnt import PLACE, TRAIN_LEARNERS, TRAIN_TOPICS

# Changes that come within this many seconds share one training.
DOCUMENTS_DELAY, RATINGS_DELAY = 5, 60


def documents_added(library: Library) -> None:
    """Called for every few dozen documents of a large batch."""
    request_job(PLACE, str(library.pk))


def documents_removed(library: Library) -> None:
    """However few they are, their words must leave the topics."""
    request_job(PLACE, str(library.pk))
    retrain(library, delay=DOCUMENTS_DELAY)


def rating_changed(library: Library, learner: Learner | None = None) -> None:
    """The learner's own pages need no training to take it in."""
    request_job(TRAIN_LEARNERS, str(library.pk), delay=RATINGS_DELAY)


def settings_changed(library: Library) -> None:
    """The language or the method is another now."""
    retrain(library)


def retrain(library: Library, *, delay: float = 0) -> None:
    """Find the topics afresh, and train the learner models on them."""
    request_job(TRAIN_TOPICS, str(library.pk), delay=delay)


def background_changed(language: str) -> None:
    """A background corpus was published or removed."""
    for library in Library.objects.filter(language=language, topic_set__isnull=False):
        retrain(library, delay=DOCUMENTS_DELAY)


def forget_learner(instance: Learner, **signal: object) -> None:
    """Erasing a learner deletes what they shared and rated, and the courses' models must lose it too."""
    shared = Document.objects.filter(shared_by=instance).values("library")
    rated = Rating.objects.filter(learner=instance).values("document__library")
    for library in Library.objects.filter(pk__in=shared):
        documents_removed(library)
    for library in Library.objects.filter(pk__in=rated, owner=None):
        rating_changed(library)
