from django.contrib import admin

from eduadapt.admin_base import HistoryAdmin
from eduadapt.jobs.admin import FittedAdmin
from sequences.models import Analysis, PublishedRule
from sequences.services.analysing import ANALYSE


@admin.register(Analysis)
class AnalysisAdmin(FittedAdmin):
    job_kind, subject_field = ANALYSE, "series"
    list_display = ["series", "created_at"]
    search_fields = ["series"]


@admin.register(PublishedRule)
class PublishedRuleAdmin(HistoryAdmin):
    list_display = ["series", "method", "handouts", "explores", "published_at"]
    search_fields = ["series"]
