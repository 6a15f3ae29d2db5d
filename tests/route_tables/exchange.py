from assessment.formats.reading import read_questions
from assessment.services.imports import stage_import
from tests.qti import picture_quiz
from tests.routes import TEACHER, assessment_routes


def routes(world):
    course, bank = world.course, read_questions(picture_quiz(), "quiz.zip")
    record = stage_import(course, bank, filename="quiz.zip", user_id=world.teacher.pk, quiz=world.quiz)
    return assessment_routes(
        ("import_questions", [course], TEACHER, "get"),
        ("question_template", [course], TEACHER, "get"),
        ("export_questions", [course], TEACHER, "get"),
        ("question_import", [record], TEACHER, "get"),
        ("import_media", [record, *bank.files], TEACHER, "get"),
    )
