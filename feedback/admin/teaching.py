from django.contrib import admin

from eduadapt.admin_base import HistoryAdmin
from feedback import models


@admin.register(models.ReadingList)
class ReadingListAdmin(HistoryAdmin):
    list_display = ["activity"]
    search_fields = ["activity__title"]


@admin.register(models.ListedText)
class ListedTextAdmin(HistoryAdmin):
    list_display = ["document", "reading_list"]
    list_select_related = ["document", "reading_list__activity"]
    search_fields = ["document__title"]


@admin.register(models.CorpusFile)
class CorpusFileAdmin(HistoryAdmin):
    list_display = ["corpus", "is_read"]
    search_fields = ["corpus__name"]
