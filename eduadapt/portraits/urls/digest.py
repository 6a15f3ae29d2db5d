from django.urls import path

from eduadapt.portraits.views import digest

urlpatterns = [
    path("account/digest/", digest.own, name="digest"),
    path("account/digest/stop/<str:token>/", digest.stop, name="stop_digest"),
]
