"""Admin pages for records that only the product's own services may write."""

from django.contrib import admin
from django.db.models import Model
from django.http import HttpRequest


class HistoryAdmin(admin.ModelAdmin):
    """Can be listed, searched and read, but not added to or edited: that would break its invariants."""

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return False
