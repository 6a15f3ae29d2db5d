"""What a finished attempt says about a student."""

from dataclasses import dataclass

import numpy as np

from assessment.models import Attempt
from assessment.queries.labels import topics_of
from assessment.queries.sheets import Band, sheet_of, trained_of
from assessment.routing.estimates import estimate_student, typical_points
from assessment.routing.interface import TOLERANCE


@dataclass(frozen=True)
class TopicStanding:
    name: str
    answers: int
    earned: float
    out_of: float
    # Points short of a typical student of the next band, over the whole topic; 0 unless the answers show it.
    gap: float


def result_context(attempt: Attempt) -> dict[str, object]:
    """Everything that a result says, for the student, their teacher and the walk-through alike."""
    sheet = sheet_of(attempt.version_id)
    return {
        "attempt": attempt,
        "quiz": attempt.quiz,
        "sheet": sheet,
        "band": None if attempt.band is None else sheet.bands[attempt.band],
        "next_band": next_band(attempt),
        "topics": [] if attempt.band is None else topic_standings(attempt),
        "remaining": attempt.points.count(None),
        "answered": len(attempt.answers),
    }


def next_band(attempt: Attempt) -> Band | None:
    bands = sheet_of(attempt.version_id).bands
    return bands[attempt.band + 1] if attempt.band is not None and attempt.band + 1 < len(bands) else None


def topic_standings(attempt: Attempt) -> list[TopicStanding]:
    """Return the topics that separate the student from the next band first, and the untested ones last."""
    sheet, above = sheet_of(attempt.version_id), next_band(attempt)
    maxima, earned = np.array(sheet.scale.maxima), np.array(attempt.points, dtype=float)
    model_id = attempt.model_id or attempt.quiz.model_id
    trained = trained_of(model_id) if model_id else None
    # In the top band there is none above, so the yardstick is the band's own cut.
    aim = min((above or sheet.bands[-1]).cut, sheet.total)
    expected, needed = earned, maxima * aim / (sheet.total or 1)
    if trained and trained.knows_questions_of(sheet) and not sheet.draws:
        expected, needed = estimate_student(trained.items, attempt.answers).expected, typical_points(trained.items, aim)

    standings = []
    for topic, questions in topics_of(sheet).items():
        asked = [index for index in questions if attempt.points[index] is not None]
        # A topic is held against a student only on the evidence of their own answers to it.
        falls_short = earned[asked].sum() < needed[asked].sum() - TOLERANCE
        gap = max(TOLERANCE, float(np.nansum((needed - expected)[questions]))) if falls_short else 0
        standings.append(TopicStanding(topic.name, len(asked), earned[asked].sum(), maxima[asked].sum(), gap))
    return sorted(standings, key=lambda standing: (not standing.answers, -standing.gap))
