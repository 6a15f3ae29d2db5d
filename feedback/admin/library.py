from django.contrib import admin

from eduadapt.admin_base import HistoryAdmin
from feedback.models import Batch, BatchItem, Document, Library, Rating, Tag


@admin.register(Library)
class LibraryAdmin(HistoryAdmin):
    list_display = ["__str__", "language", "method"]
    list_select_related = ["course", "owner"]
    search_fields = ["course__title", "owner__name"]


@admin.register(Document)
class DocumentAdmin(HistoryAdmin):
    list_display = ["title", "library", "words", "added_at"]
    list_select_related = ["library__course", "library__owner"]
    search_fields = ["title"]


@admin.register(Tag)
class TagAdmin(HistoryAdmin):
    list_display = ["name", "document"]
    search_fields = ["name"]


@admin.register(Rating)
class RatingAdmin(HistoryAdmin):
    list_display = ["document", "learner", "stars", "at"]
    search_fields = ["document__title", "learner__name"]


@admin.register(Batch)
class BatchAdmin(HistoryAdmin):
    list_display = ["created_at", "user"]
    search_fields = ["user__name"]


@admin.register(BatchItem)
class BatchItemAdmin(HistoryAdmin):
    list_display = ["name", "state", "problem"]
    list_filter = ["state"]
    search_fields = ["name"]
