"""Studies change through their services, which keep orders and draws in step, so this is for reading."""

from django.contrib import admin

from eduadapt.admin_base import HistoryAdmin
from sequences import models


@admin.register(models.Study)
class StudyAdmin(HistoryAdmin):
    list_display = ["activity", "activity__course", "handed_out_at"]
    list_select_related = ["activity__course"]
    search_fields = ["activity__title", "activity__course__title"]


@admin.register(models.Unit)
class UnitAdmin(HistoryAdmin):
    list_display = ["title", "study"]
    search_fields = ["title", "study__activity__title"]


@admin.register(models.UnitFile)
class UnitFileAdmin(HistoryAdmin):
    list_display = ["__str__", "unit"]
    search_fields = ["filename", "unit__title"]


@admin.register(models.Handout)
class HandoutAdmin(HistoryAdmin):
    list_display = ["__str__", "study", "order"]
    search_fields = ["study__activity__title"]


@admin.register(models.Allocation)
class AllocationAdmin(HistoryAdmin):
    list_display = ["learner", "study", "handout", "how", "created_at"]
    list_filter = ["how"]
    search_fields = ["learner__name", "study__activity__title"]


@admin.register(models.Completion)
class CompletionAdmin(HistoryAdmin):
    list_display = ["learner", "unit", "created_at"]
    search_fields = ["learner__name", "unit__title"]


@admin.register(models.ImportedScore)
class ImportedScoreAdmin(HistoryAdmin):
    list_display = ["learner", "study", "stage", "percent"]
    list_filter = ["stage"]
    search_fields = ["learner__name", "study__activity__title"]
