from django.contrib import admin

from eduadapt.admin_base import HistoryAdmin
from eduadapt.portraits.models import AttentionRules, Note, Signs


@admin.register(AttentionRules)
class AttentionRulesAdmin(admin.ModelAdmin):
    raw_id_fields = ["course"]
    search_fields = ["course__title"]


@admin.register(Note)
class NoteAdmin(admin.ModelAdmin):
    list_display = ["enrolment", "author", "written_at"]
    raw_id_fields = ["enrolment", "author"]
    search_fields = ["enrolment__learner__name", "text"]


@admin.register(Signs)
class SignsAdmin(HistoryAdmin):
    list_display = ["enrolment", "missed", "lowest", "fall", "idle"]
    search_fields = ["enrolment__learner__name"]
