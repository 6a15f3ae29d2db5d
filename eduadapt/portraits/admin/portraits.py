from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from eduadapt.admin_base import HistoryAdmin
from eduadapt.portraits.models import ClassPortrait, PastPortrait, Portrait


@admin.register(ClassPortrait)
class ClassPortraitAdmin(HistoryAdmin):
    is_disposable = True
    list_display = ["course", "is_for_students", "moment", "students"]
    search_fields = ["course__title"]

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """The students' portraits are counted, since listing thousands takes seconds."""
        name = Portrait._meta.verbose_name_plural
        counts = {self.opts.verbose_name_plural: len(objs), name: Portrait.objects.filter(whole_class__in=objs).count()}
        may_delete = self.admin_site.get_model_admin(Portrait).has_delete_permission(request)
        return list(map(str, objs)), counts, set() if may_delete else {name}, []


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

    def get_queryset(self, request: HttpRequest) -> QuerySet[Portrait]:
        return super().get_queryset(request).defer("whole_class__columns", "whole_class__figures")
