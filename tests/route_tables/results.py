from eduadapt.courses.services.staging import stage_file
from tests.quizzes import results_csv, simulated_points
from tests.routes import TEACHER, assessment_routes


def routes(world):
    quiz, table = world.quiz, results_csv(simulated_points(3, 14, seed=1)).encode()
    staged = stage_file(world.teacher, world.course, name="results.csv", content=table)
    return assessment_routes(
        ("upload", [quiz], TEACHER, "get"),
        ("table_to_fill_in", [quiz], TEACHER, "get"),
        ("preview_upload", [quiz, staged], TEACHER, "get"),
        ("remove_upload", [quiz, quiz.uploads.get()], TEACHER, "post"),
        ("export_csv", [quiz], TEACHER, "get"),
        ("export_xlsx", [quiz], TEACHER, "get"),
    )
