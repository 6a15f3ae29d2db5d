"""The topics and passages that a quiz's routes keep to."""

from assessment.models import Quiz
from assessment.queries.labels import topics_of
from assessment.queries.sheets import Sheet
from assessment.routing.interface import Grouping


def grouping_of(quiz: Quiz, sheet: Sheet) -> Grouping:
    return Grouping(tuple(map(tuple, topics_of(sheet).values())) if quiz.covers_topics else (), sheet.passages)
