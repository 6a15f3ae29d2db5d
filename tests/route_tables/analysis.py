from tests.routes import TEACHER, assessment_routes


def routes(world):
    return assessment_routes(
        ("analysis", [world.quiz], TEACHER, "get"),
        ("analysis_csv", [world.quiz], TEACHER, "get"),
        ("analysis_xlsx", [world.quiz], TEACHER, "get"),
    )
