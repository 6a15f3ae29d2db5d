from django.contrib import admin

from curricula.models import Plan, PlanNote
from eduadapt.admin_base import HistoryAdmin


@admin.register(Plan)
class PlanAdmin(HistoryAdmin):
    list_display = ["name", "student", "state"]
    list_filter = ["state"]
    list_select_related = ["student__learner"]
    search_fields = ["name", "student__learner__name"]


@admin.register(PlanNote)
class PlanNoteAdmin(HistoryAdmin):
    list_display = ["plan", "kind", "author", "at"]
    list_select_related = ["plan", "author"]
    search_fields = ["plan__student__learner__name"]
