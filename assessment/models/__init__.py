from assessment.models.attempts import Attempt, Mark, Response, Upload
from assessment.models.questions import AnswerKey, Question, QuestionVersion
from assessment.models.quizzes import Quiz, QuizItem, QuizVersion, RoutingModel

__all__ = [
    "AnswerKey",
    "Attempt",
    "Mark",
    "Question",
    "QuestionVersion",
    "Quiz",
    "QuizItem",
    "QuizVersion",
    "Response",
    "RoutingModel",
    "Upload",
]
