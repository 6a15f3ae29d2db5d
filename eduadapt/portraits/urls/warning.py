from django.urls import path

from eduadapt.portraits.views import warning

urlpatterns = [
    path("courses/<uuid:course_id>/passing/", warning.model_page, name="model"),
    path("courses/<uuid:course_id>/passing/set-up/", warning.set_up, name="set_up_model"),
    path("courses/<uuid:course_id>/passing/stop/", warning.stop, name="stop_model"),
    path("courses/<uuid:course_id>/passing/students/", warning.risks, name="risks"),
]
