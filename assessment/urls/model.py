from django.urls import path

from assessment.views import model

urlpatterns = [
    path("quizzes/<uuid:quiz_id>/model/", model.model, name="model"),
    path("quizzes/<uuid:quiz_id>/model/method/", model.choose_method, name="choose_method"),
    path("quizzes/<uuid:quiz_id>/model/learn/", model.learn_again, name="learn_again"),
]
