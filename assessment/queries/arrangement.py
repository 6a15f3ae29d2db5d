"""A quiz's random draws and its questions on trial, for the teacher who arranges it."""

from collections import Counter
from dataclasses import dataclass
from uuid import UUID

from assessment.models import Attempt, Question, Quiz
from assessment.queries.items import Item
from assessment.queries.sheets import sheet_of
from assessment.routing.interface import MINIMUM_RESULTS
from eduadapt.courses.models import Topic


@dataclass(frozen=True)
class Draw:
    topic_id: int
    topic: str
    count: int
    candidates: int
    points: float


@dataclass(frozen=True)
class Trial:
    answers: int
    share: float

    @property
    def is_ready(self) -> bool:
        return self.answers >= MINIMUM_RESULTS


def free_to_draw(quiz: Quiz, topic: Topic) -> int:
    sheet = sheet_of(quiz.version_id)
    draws = sheet.version.draws
    taken = {item.question_id for item in sheet.entries if item.draw is None or draws[item.draw]["topic"] != topic.pk}
    taken |= {UUID(pk) for draw in draws if draw["topic"] == topic.pk for pk in draw["without"]}
    tagged = Question.objects.filter(topics=topic).exclude(pk__in=taken).select_related("key__version")
    return sum(item.is_typed_in and item.is_scored for item in (Item(each.key, each.points) for each in tagged))


def arrangement_of(quiz: Quiz) -> dict[str, object]:
    sheet = sheet_of(quiz.version_id)
    draws = [
        Draw(draw["topic"], draw["name"], count, len(candidates), draw["points"])
        for draw, (candidates, count) in zip(sheet.version.draws, sheet.draws, strict=True)
    ]
    return {"draws": draws, "trials": _trials(quiz), "has_results": quiz.attempts.standing().exists()}


def _trials(quiz: Quiz) -> dict[UUID, Trial]:
    trials, answers, earned = sheet_of(quiz.version_id).trials, Counter[str](), dict[str, float]()
    tried = Attempt.objects.standing().filter(quiz=quiz, finished_at__isnull=False).exclude(trial_points=[])
    for version, row in tried.values_list("version", "trial_points") if trials else []:
        for item, points in zip(sheet_of(version).trials, row, strict=True):
            if points is not None:
                answers[item.pool] += 1
                earned[item.pool] = earned.get(item.pool, 0) + points / item.points
    return {
        item.question_id: Trial(answers[item.pool], earned.get(item.pool, 0) / (answers[item.pool] or 1))
        for item in trials
    }
