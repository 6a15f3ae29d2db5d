from assessment.question_types.choice import MultipleResponse, SingleChoice, TrueFalse
from assessment.question_types.description import Description
from assessment.question_types.essay import Essay
from assessment.question_types.gaps import Gaps
from assessment.question_types.interface import QuestionType
from assessment.question_types.matching import Matching
from assessment.question_types.numerical import Numerical
from assessment.question_types.typed import Typed

QUESTION_TYPES: dict[str, QuestionType] = {
    each.name: each()
    for each in (SingleChoice, MultipleResponse, TrueFalse, Typed, Numerical, Matching, Gaps, Essay, Description)
}
