from django.contrib import admin
from django.urls import include, path

urlpatterns = [
    path("", include("eduadapt.accounts.urls")),
    path("", include("eduadapt.courses.urls")),
    path("", include("eduadapt.jobs.urls")),
    path("", include("assessment.urls")),
    path("admin/", admin.site.urls),
]
