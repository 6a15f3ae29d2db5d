from django.urls import include, path

from assessment.views import bank, model, quizzes, reports, taking, uploads, walkthrough

app_name = "assessment"

_quiz = [
    path("", quizzes.quiz, name="quiz"),
    path("arrange/", quizzes.arrange, name="arrange"),
    path("pick/", bank.pick_questions, name="pick"),
    path("settings/", quizzes.settings, name="settings"),
    path("delete/", quizzes.delete_quiz, name="delete_quiz"),
    path("upload/", uploads.upload, name="upload"),
    path("upload/table.xlsx", uploads.table_to_fill_in, name="table_to_fill_in"),
    path("upload/<uuid:file_id>/", uploads.preview_upload, name="preview_upload"),
    path("upload/<uuid:upload_id>/remove/", uploads.remove_upload, name="remove_upload"),
    path("model/", model.model, name="model"),
    path("model/method/", model.choose_method, name="choose_method"),
    path("model/learn/", model.learn_again, name="learn_again"),
    path("try/", walkthrough.walkthrough, name="walkthrough"),
    path("report/", reports.report, name="report"),
    path("report.csv", reports.export, {"format": "csv"}, name="export_csv"),
    path("report.xlsx", reports.export, {"format": "xlsx"}, name="export_xlsx"),
    path("report/bands/", reports.apply_bands, name="apply_bands"),
    path("start/", taking.start, name="start"),
]

urlpatterns = [
    path("attempts/<uuid:attempt_id>/", taking.attempt, name="attempt"),
    path("attempts/<uuid:attempt_id>/continue/", taking.continue_in_full, name="continue_in_full"),
    path("attempts/<uuid:attempt_id>/answers/", taking.reveal_keys, name="reveal_keys"),
    path("attempts/<uuid:attempt_id>/review/", reports.review_attempt, name="review_attempt"),
    path("courses/<uuid:course_id>/questions/", bank.bank, name="bank"),
    path("courses/<uuid:course_id>/questions/new/", bank.new_question, name="new_question"),
    path("courses/<uuid:course_id>/quizzes/new/", quizzes.new_quiz, name="new_quiz"),
    path("questions/<uuid:question_id>/", bank.edit_question, name="edit_question"),
    path("questions/<uuid:question_id>/delete/", bank.delete_question, name="delete_question"),
    path("quizzes/<uuid:quiz_id>/", include(_quiz)),
]
