"""What routing did to a quiz's real students: the questions that they met, and how the random checks came out."""

from dataclasses import dataclass
from functools import lru_cache
from statistics import fmean
from uuid import UUID

from django.db.models import QuerySet

from assessment.models import Attempt, Quiz
from assessment.queries.sheets import Sheet, sheet_of, trained_of
from assessment.routing.comparison import MINIMUM_TO_COMPARE
from assessment.routing.exposure import Exposure
from assessment.routing.interface import Grouping
from assessment.routing.ranges import wilson_range
from eduadapt.bulk_reading import read_values


@dataclass(frozen=True)
class Routes:
    """Finished attempts under one method, each as far as its adaptive stop."""

    exposure: Exposure
    mean_length: float


@dataclass(frozen=True)
class Checks:
    """Students picked at random to go on to the full test, and how many of them the stop had placed rightly."""

    students: int
    agreed: int

    @property
    def lacking(self) -> int:
        return max(0, MINIMUM_TO_COMPARE - self.students)

    @property
    def agreement(self) -> float:
        return self.agreed / self.students

    @property
    def range(self) -> tuple[float, float]:
        return wilson_range(self.agreement, self.students)


def _stopped(quiz: Quiz, method: str) -> QuerySet[Attempt]:
    return quiz.attempts.filter(method=method, stopped_after__gt=0, finished_at__isnull=False)


def routes_of(quiz: Quiz, sheet: Sheet, method: str) -> Routes | None:
    """Practice counts too, since it shows questions just the same. Questions on trial do not."""
    routes, lengths = [], []
    for version, asked, stop in read_values(_stopped(quiz, method), "version", "asked", "stopped_after"):
        items = sheet_of(version).items
        questions = [items[index].question_id for index in asked[:stop] if index < len(items)]
        places = (sheet.index_of.get(question, len(sheet.items)) for question in questions)
        routes.append([place for place in places if place < len(sheet.items)])
        lengths.append(len(questions))
    return Routes(Exposure.of(routes, len(sheet.items)), fmean(lengths)) if routes else None


@lru_cache(maxsize=32)
def expected_exposure(model_id: UUID, method: str, grouping: Grouping) -> Exposure:
    trained = trained_of(model_id)
    return Exposure.expected(trained.routers[method], trained.items, grouping)


def checks_of(quiz: Quiz, sheet: Sheet) -> Checks:
    """Each student's first check counts, if it was stopped by today's method and cut scores."""
    attempts = _stopped(quiz, quiz.method).filter(taken_as=Attempt.TakenAs.CHECK, stopped_band__isnull=False)
    whole = attempts.filter(is_exact=True, lapsed=[]).order_by("-started_at")
    agrees = {
        learner: band == stopped_band
        for learner, band, stopped_band, cuts in whole.values_list(
            "learner", "band", "stopped_band", "model__items__cuts"
        )
        if tuple(cuts) == sheet.scale.cuts
    }
    return Checks(len(agrees), sum(agrees.values()))
