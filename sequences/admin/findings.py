from django.contrib import admin

from eduadapt.admin_base import HistoryAdmin
from sequences.models import Analysis, PublishedRule


@admin.register(Analysis)
class AnalysisAdmin(HistoryAdmin):
    list_display = ["series", "created_at"]
    search_fields = ["series"]


@admin.register(PublishedRule)
class PublishedRuleAdmin(HistoryAdmin):
    list_display = ["series", "method", "handouts", "explores", "published_at"]
    search_fields = ["series"]
