"""What a quiz's routing is learned from, for the nightly catch-up."""

from uuid import UUID

from assessment.models import Attempt, Quiz
from assessment.queries.pilot import attempts_sharing
from assessment.queries.sheets import sheet_of
from eduadapt.jobs.stamps import Fitted, tally


def _summary(subject: UUID) -> object:
    if not (quiz := Quiz.objects.filter(pk=subject).first()):
        return None
    attempts = attempts_sharing(sheet_of(quiz.version_id)).filter(unmarked=[])
    return quiz.version_id, quiz.agreement, tally(attempts, "finished_at", "version__created_at")


def _subjects() -> list[object]:
    taken = Quiz.objects.filter(pk__in=Attempt.objects.exclude(finished_at=None).values("quiz"))
    return list((taken | Quiz.objects.exclude(model=None)).values_list("pk", flat=True))


ROUTING = Fitted(_subjects, _summary)
