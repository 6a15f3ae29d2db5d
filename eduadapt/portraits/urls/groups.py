from django.urls import path

from eduadapt.portraits.views import attention, notes

urlpatterns = [
    path("courses/<uuid:course_id>/week/", attention.this_week, name="attention"),
    path("students/<uuid:enrolment_id>/notes/", notes.note, name="note"),
]
