"""A picture or recording is for those who may see its question."""

from time import time

from assessment.media_names import is_recording
from assessment.models import Attempt, Media
from assessment.queries.access import attempts_of_student
from assessment.queries.sheets import sheet_of
from assessment.queries.standing import Standing
from eduadapt.courses.queries.access import Visitor

# A browser fetches a long recording in pieces while it plays.
PLAY_LASTS_SECONDS = 3600


def media_for(user: Visitor, name: str, *, is_embedded: bool) -> Media | None:
    """`is_embedded` is False when the browser opens the address itself, which would get round a limit on plays."""
    held = Media.objects.filter(name=name)
    if taught := held.filter(course__teachers=user.pk).first():
        return taught
    attempts = attempts_of_student(user.pk).filter(quiz__activity__course__in=held.values("course"))
    is_shown = any(_shows(attempt, name, is_embedded) for attempt in attempts.order_by("-shown_at").iterator(10))
    return held.first() if is_shown else None


def _shows(attempt: Attempt, name: str, is_embedded: bool) -> bool:
    sheet = sheet_of(attempt.version_id)
    met = {*attempt.asked, *attempt.answers, *attempt.skips, *(attempt.order if attempt.is_navigable else [])}
    met |= set() if attempt.current is None else {attempt.current}
    items = [item for index in met for item in (sheet.askable[index], *sheet.descriptions.get(index, []))]
    in_question, in_key = any(name in item.media for item in items), any(name in item.key_media for item in items)
    if in_question and attempt.is_live:
        if attempt.quiz.is_exam and is_recording(name):
            return is_embedded and time() - max(attempt.plays.get(name, [0])) < PLAY_LASTS_SECONDS
        return True
    if attempt.gives_feedback and any(name in sheet.askable[index].key_media for index in attempt.asked):
        return True
    if in_question and (attempt.gives_feedback or (attempt.by_hand and not is_recording(name))):
        return True
    return (in_question or in_key) and Standing(attempt.quiz, attempt.learner_id).sees_keys_of(attempt)
