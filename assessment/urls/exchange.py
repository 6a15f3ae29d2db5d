from django.urls import path

from assessment.views import bank_exports, imports

urlpatterns = [
    path("courses/<uuid:course_id>/questions/import/", imports.import_questions, name="import_questions"),
    path("courses/<uuid:course_id>/questions/template.xlsx", imports.question_template, name="question_template"),
    path("courses/<uuid:course_id>/questions/export/", bank_exports.export_questions, name="export_questions"),
    path("imports/<uuid:import_id>/", imports.question_import, name="question_import"),
    path("imports/<uuid:import_id>/media/<str:name>", imports.import_media, name="import_media"),
]
