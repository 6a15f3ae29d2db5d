"""Mark essays, and release the marks to the class."""

from django.db import transaction
from django.utils.translation import ngettext

from assessment.models import Attempt, Mark, Quiz
from assessment.queries.answers import marks_by_hand
from assessment.queries.attempts import differ_only_in_bands
from assessment.queries.items import Item
from assessment.queries.sheets import sheet_of
from assessment.services.corrections import with_marks
from assessment.services.regrading import attempts_of, store


def mark_essay(attempt: Attempt, item: Item, mark: Mark, user_id: int | None) -> None:
    """Keep a mark that no student sees, and that counts for nothing, until it is released."""
    mark.attempt, mark.key, mark.step, mark.is_by_hand, mark.user_id = attempt, item.key, attempt.steps, True, user_id
    mark.save()


@transaction.atomic
def release_marks(quiz: Quiz, user_id: int | None) -> int:
    """Place every attempt whose essays are all marked. Return how many there were."""
    waiting = [each for each in attempts_of(quiz, lock=True, band=None, current=None) if each.unmarked]
    given, marks = marks_by_hand(Mark.objects.filter(attempt__quiz=quiz).select_related("key__version")), []
    for attempt in waiting:
        items = sheet_of(attempt.version_id).askable
        places = [(attempt.pk, items[index].question_id) for index in attempt.unmarked]
        if all(place in given for place in places):
            # Bands are often settled while marking, and these students have been told none yet.
            if differ_only_in_bands(sheet_of(attempt.version_id), sheet_of(quiz.version_id)):
                attempt.version_id = quiz.version_id
            for place in places:
                given[place].attempt = attempt
                marks.append(given[place])
    correction = with_marks(quiz, marks)
    if count := len(correction.attempts):
        released = ngettext(
            "Released the marks of %(count)d attempt", "Released the marks of %(count)d attempts", count
        )
        store(correction, released % {"count": count}, user_id)
    return count
