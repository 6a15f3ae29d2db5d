from assessment.queries.uploads import Choices
from assessment.services.uploads import queue_upload
from eduadapt.courses.services.staging import stage_file
from tests.quizzes import results_csv, simulated_points
from tests.routes import TEACHER, assessment_routes


def routes(world):
    quiz, table = world.quiz, results_csv(simulated_points(3, 14, seed=1)).encode()
    staged = stage_file(world.teacher, world.course, name="results.csv", content=table)
    saved, saving = quiz.uploads.exclude(published_at=None).get(), queue_upload(quiz, staged, Choices())
    return assessment_routes(
        ("upload", [quiz], TEACHER, "get"),
        ("table_to_fill_in", [quiz], TEACHER, "get"),
        ("preview_upload", [quiz, staged], TEACHER, "get"),
        ("saving_upload", [quiz, saving], TEACHER, "get"),
        ("remove_upload", [quiz, saved], TEACHER, "post"),
        ("export_csv", [quiz], TEACHER, "get"),
        ("export_xlsx", [quiz], TEACHER, "get"),
    )
