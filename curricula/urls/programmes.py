from django.urls import path

from curricula.views import programmes

urlpatterns = [path("programmes/<uuid:programme_id>/rules/", programmes.programme_page, name="programme")]
