from django.urls import path

from sequences.views import studies

urlpatterns = [
    path("courses/<uuid:course_id>/studies/new/", studies.new_study, name="new_study"),
    path("studies/<uuid:study_id>/", studies.study_page, name="study"),
]
