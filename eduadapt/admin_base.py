"""Admin pages for records that only the product's own services may write."""

from django.contrib import admin
from django.db.models import Model
from django.http import HttpRequest


class HistoryAdmin(admin.ModelAdmin):
    """Can be listed, searched and read, but not added to or edited: that would break its invariants."""

    # Any other record goes with what it belongs to, but never by itself.
    is_disposable = False
    list_per_page = 50

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        route = request.resolver_match.url_name if request.resolver_match else ""
        is_own_page = (route or "").startswith(f"{self.opts.app_label}_{self.opts.model_name}_")
        return (self.is_disposable or not is_own_page) and super().has_delete_permission(request, obj)

    def has_change_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return False
