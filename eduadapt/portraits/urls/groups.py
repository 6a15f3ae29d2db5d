from django.urls import path

from eduadapt.portraits.views import attention, notes, whole_class

urlpatterns = [
    path("courses/<uuid:course_id>/week/", attention.this_week, name="attention"),
    path("students/<uuid:enrolment_id>/notes/", notes.note, name="note"),
    path("courses/<uuid:course_id>/class/", whole_class.charts, name="class"),
    path("courses/<uuid:course_id>/class/compare/", whole_class.comparison, name="comparison"),
    path("courses/<uuid:course_id>/class/clusters/", whole_class.clusters, name="clusters"),
]
