from django.urls import path

from assessment.views import exports, uploads

urlpatterns = [
    path("quizzes/<uuid:quiz_id>/upload/", uploads.upload, name="upload"),
    path("quizzes/<uuid:quiz_id>/upload/table.xlsx", uploads.table_to_fill_in, name="table_to_fill_in"),
    path("quizzes/<uuid:quiz_id>/upload/<uuid:file_id>/", uploads.preview_upload, name="preview_upload"),
    path("quizzes/<uuid:quiz_id>/upload/<uuid:upload_id>/saving/", uploads.saving_upload, name="saving_upload"),
    path("quizzes/<uuid:quiz_id>/upload/<uuid:upload_id>/remove/", uploads.remove_upload, name="remove_upload"),
    path("quizzes/<uuid:quiz_id>/report.csv", exports.export, {"format": "csv"}, name="export_csv"),
    path("quizzes/<uuid:quiz_id>/report.xlsx", exports.export, {"format": "xlsx"}, name="export_xlsx"),
]
