from uuid import UUID

from eduadapt.accounts.models import Learner, User
from eduadapt.accounts.services.users import learner_of
from eduadapt.courses.models import Course
from feedback.models import Batch, Document, Library, Rating
from feedback.services import learning


def course_library(course: Course) -> Library:
    return Library.objects.get_or_create(course=course)[0]


def shelf_of(user: User) -> Library:
    return Library.objects.get_or_create(owner=learner_of(user))[0]


def move_reading(course_id: UUID, duplicate_id: UUID, kept_id: UUID) -> None:
    """A shelf belongs to no course, so it stays with its account."""
    for model in (Document, Batch):
        model.objects.filter(library__course=course_id, shared_by=duplicate_id).update(shared_by=kept_id)
    if Rating.objects.filter(document__library__course=course_id, learner=duplicate_id).update(learner=kept_id):
        learning.rating_changed(Library.objects.get(course=course_id), Learner.objects.get(pk=kept_id))
