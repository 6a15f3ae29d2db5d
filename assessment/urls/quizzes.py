from django.urls import path

from assessment.views import quizzes, reports

urlpatterns = [
    path("courses/<uuid:course_id>/quizzes/new/", quizzes.new_quiz, name="new_quiz"),
    path("quizzes/<uuid:quiz_id>/", quizzes.quiz, name="quiz"),
    path("quizzes/<uuid:quiz_id>/arrange/", quizzes.arrange, name="arrange"),
    path("quizzes/<uuid:quiz_id>/draw/", quizzes.draw, name="draw"),
    path("quizzes/<uuid:quiz_id>/settings/", quizzes.settings, name="settings"),
    path("quizzes/<uuid:quiz_id>/delete/", quizzes.delete_quiz, name="delete_quiz"),
    path("quizzes/<uuid:quiz_id>/report/", reports.report, name="report"),
    path("quizzes/<uuid:quiz_id>/report/bands/", reports.apply_bands, name="apply_bands"),
    path("attempts/<uuid:attempt_id>/review/", reports.review_attempt, name="review_attempt"),
]
