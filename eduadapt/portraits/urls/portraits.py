from django.urls import path

from eduadapt.portraits.views import portraits

urlpatterns = [
    path("students/<uuid:enrolment_id>/portrait/", portraits.student, name="student"),
    path("courses/<uuid:course_id>/my-progress/", portraits.own, name="own"),
]
