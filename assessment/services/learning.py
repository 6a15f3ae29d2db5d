"""Ask the worker to learn a quiz's routing."""

from uuid import UUID

from assessment.models import Quiz
from assessment.queries.pilot import quizzes_asking
from assessment.queries.readiness import LEARN
from assessment.queries.sheets import Sheet
from eduadapt.jobs.services import request_job


def relearn(quiz: Quiz, *, delay: float = 0) -> None:
    request_job(LEARN, str(quiz.pk), delay=delay)


def relearn_sharing(sheet: Sheet, *, delay: float = 0) -> None:
    """Relearn every quiz that asks any of these questions."""
    for quiz in quizzes_asking(*map(UUID, sheet.pools)):
        relearn(quiz, delay=delay)
