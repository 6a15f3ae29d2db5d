"""Item analysis: how each question behaved, how reliable the total is, and what deserves a teacher's attention."""

from dataclasses import dataclass

from assessment.analysis.answers import Answers
from assessment.analysis.flags import Flag, flag_questions
from assessment.analysis.questions import Figures, describe
from assessment.analysis.reliability import Reliability, reliability_of
from assessment.analysis.standing import standings


@dataclass(frozen=True)
class Analysis:
    figures: list[Figures]
    flags: list[Flag | None]
    reliability: Reliability | None


def analyse(answers: Answers) -> Analysis:
    shares, others = answers.points / answers.maxima, standings(answers)
    figures = [describe(shares[:, each], others[:, each], answers.picks.get(each)) for each in range(shares.shape[1])]
    reliability = reliability_of(answers)
    return Analysis(figures, flag_questions(figures, reliability, answers.length), reliability)
