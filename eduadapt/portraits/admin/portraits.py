from django.contrib import admin

from eduadapt.admin_base import HistoryAdmin
from eduadapt.portraits.models import ClassPortrait, PastPortrait, Portrait


@admin.register(ClassPortrait)
class ClassPortraitAdmin(HistoryAdmin):
    is_disposable = True
    list_display = ["course", "is_for_students", "moment", "students"]
    search_fields = ["course__title"]


@admin.register(PastPortrait)
class PastPortraitAdmin(HistoryAdmin):
    is_disposable = True
    list_display = ["course", "moment", "made_at"]
    search_fields = ["course__title"]


@admin.register(Portrait)
class PortraitAdmin(HistoryAdmin):
    list_display = ["learner", "whole_class"]
    list_select_related = ["learner", "whole_class__course"]
    search_fields = ["learner__name"]
