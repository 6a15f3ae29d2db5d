from tests.routes import STUDENTS, TEACHER, assessment_routes


def routes(world):
    course, quiz, attempt = world.course, world.quiz, world.attempt
    return assessment_routes(
        ("new_quiz", [course], TEACHER, "get"),
        ("quiz", [quiz], TEACHER | STUDENTS, "get"),
        ("arrange", [quiz], TEACHER, "post"),
        ("settings", [quiz], TEACHER, "get"),
        ("delete_quiz", [quiz], TEACHER, "post"),
        ("report", [quiz], TEACHER, "get"),
        ("apply_bands", [quiz], TEACHER, "post"),
        ("review_attempt", [attempt], TEACHER, "get"),
        ("draw", [quiz], TEACHER, "get"),
    )
