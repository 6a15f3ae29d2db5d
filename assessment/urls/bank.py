from django.urls import path

from assessment.views import bank

urlpatterns = [
    path("courses/<uuid:course_id>/questions/", bank.bank, name="bank"),
    path("courses/<uuid:course_id>/questions/new/", bank.new_question, name="new_question"),
    path("questions/<uuid:question_id>/", bank.edit_question, name="edit_question"),
    path("questions/<uuid:question_id>/delete/", bank.delete_question, name="delete_question"),
    path("quizzes/<uuid:quiz_id>/pick/", bank.pick_questions, name="pick"),
]
