"""The demo's questionnaires and its study, with simulated students."""

from eduadapt.courses.simulation import Term
from sequences.demo import questionnaires, study


def build(term: Term) -> None:
    study.build(term, questionnaires.build(term).activity)
