from django.urls import path

from assessment.views import analysis

urlpatterns = [
    path("quizzes/<uuid:quiz_id>/analysis/", analysis.analysis, name="analysis"),
    path("quizzes/<uuid:quiz_id>/analysis.csv", analysis.export, {"format": "csv"}, name="analysis_csv"),
    path("quizzes/<uuid:quiz_id>/analysis.xlsx", analysis.export, {"format": "xlsx"}, name="analysis_xlsx"),
]
