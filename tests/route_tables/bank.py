from tests.routes import TEACHER, assessment_routes


def routes(world):
    course, quiz, question = world.course, world.quiz, world.question
    return assessment_routes(
        ("bank", [course], TEACHER, "get"),
        ("new_question", [course], TEACHER, "get"),
        ("edit_question", [question], TEACHER, "get"),
        ("delete_question", [question], TEACHER, "post"),
        ("pick", [quiz], TEACHER, "get"),
    )
