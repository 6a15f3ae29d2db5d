from django.contrib import admin

from eduadapt.admin_base import HistoryAdmin
from eduadapt.portraits.models import ImportedColumn, ImportedRow, ImportedTable


@admin.register(ImportedTable)
class ImportedTableAdmin(HistoryAdmin):
    list_display = ["name", "course", "is_history", "students", "published_at"]
    list_select_related = ["course"]
    search_fields = ["name", "course__title"]


@admin.register(ImportedColumn)
class ImportedColumnAdmin(HistoryAdmin):
    list_display = ["name", "table", "known_at", "known_week", "is_sensitive"]
    list_select_related = ["table"]
    search_fields = ["name", "table__name"]


@admin.register(ImportedRow)
class ImportedRowAdmin(HistoryAdmin):
    is_disposable = True
    list_display = ["__str__", "table"]
    list_select_related = ["table", "learner"]
    search_fields = ["label", "learner__name", "table__name"]
