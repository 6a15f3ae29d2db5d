"""The demo's questionnaires and its study, with simulated students."""

from eduadapt.courses.models import Course
from sequences.demo import questionnaires, study


def build(course: Course) -> None:
    study.build(course, questionnaires.build(course).activity)
