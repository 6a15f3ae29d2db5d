from django.urls import URLPattern, path
from django.views.defaults import server_error

urlpatterns: list[URLPattern] = [path("questionnaires/<uuid:questionnaire_id>/", server_error, name="questionnaire")]
