from assessment.question_types.choice import SingleChoice, TrueFalse
from assessment.question_types.interface import QuestionType
from assessment.question_types.typed import Typed

QUESTION_TYPES: dict[str, QuestionType] = {each.name: each for each in (SingleChoice(), TrueFalse(), Typed())}
