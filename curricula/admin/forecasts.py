from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from curricula.models import EstimateVersion, Estimator, StudentProfile
from curricula.queries.trained import TRAIN
from eduadapt.admin_base import HistoryAdmin
from eduadapt.jobs.admin import FittedAdmin


@admin.register(EstimateVersion)
class EstimateVersionAdmin(FittedAdmin):
    job_kind, subject_field = TRAIN, "programme"
    list_display = ["programme", "trained_at", "graded_students", "former_students"]
    list_select_related = ["programme"]
    search_fields = ["programme__title"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[EstimateVersion]:
        return super().get_queryset(request).defer("content")


@admin.register(Estimator)
class EstimatorAdmin(HistoryAdmin):
    list_display = ["programme", "method"]
    list_select_related = ["programme"]
    search_fields = ["programme__title"]


@admin.register(StudentProfile)
class StudentProfileAdmin(HistoryAdmin):
    list_select_related = ["student"]
    search_fields = ["student__name", "student__number"]
