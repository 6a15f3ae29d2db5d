from tests.routes import TEACHER, assessment_routes


def routes(world):
    quiz = world.quiz
    return assessment_routes(
        ("model", [quiz], TEACHER, "get"),
        ("choose_method", [quiz], TEACHER, "post"),
        ("learn_again", [quiz], TEACHER, "post"),
    )
