from django.contrib import admin
from django.urls import include, path

from eduadapt.health import healthz

handler400 = "eduadapt.admission.refusals.bad_request"
handler500 = "eduadapt.outages.server_error"

urlpatterns = [
    # Routes are tried in order, and most requests are answers.
    path("", include("assessment.urls")),
    path("", include("eduadapt.accounts.urls")),
    path("", include("eduadapt.accounts.personal.urls")),
    path("", include("eduadapt.courses.urls")),
    path("", include("eduadapt.jobs.urls")),
    path("", include("eduadapt.lti.urls")),
    path("", include("eduadapt.portraits.urls")),
    path("", include("sequences.urls")),
    path("", include("curricula.urls")),
    path("", include("feedback.urls")),
    path("admin/", admin.site.urls),
    path("healthz", healthz, name="healthz"),
]
