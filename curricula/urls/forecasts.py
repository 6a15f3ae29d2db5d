from django.urls import path

from curricula.views import forecasts

urlpatterns = [
    path("plans/<uuid:plan_id>/estimate/", forecasts.estimate_page, name="estimate"),
    path("plans/<uuid:plan_id>/strengths/", forecasts.profile_page, name="strengths"),
    path("programmes/<uuid:programme_id>/estimates/", forecasts.validation_page, name="validation"),
    path("programmes/<uuid:programme_id>/estimates/train/", forecasts.train_now, name="train"),
]
