"""Admin pages whose changes give or take someone's access, and so belong in the audit log."""

from collections.abc import Sequence
from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from eduadapt.accounts.queries import signed_in
from eduadapt.accounts.services import audit

IN_ADMIN = "In Django admin"


class AuditedAdmin(admin.ModelAdmin):
    role_fields: Sequence[str] = ()

    def subject_of(self, record: Any) -> audit.Subject:
        return None

    def course_of(self, record: Any) -> audit.Place | None:
        return None

    def describe(self, record: Any) -> str:
        """Without any person's name."""
        return str(self.opts.verbose_name)

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        super().save_related(request, form, formsets, change)
        for name in self.role_fields:
            if name in form.changed_data:
                self._record(request, audit.Action.ROLE_CHANGED, form.instance, _change(name, form.cleaned_data[name]))

    def log_deletions(self, request: HttpRequest, queryset: Any) -> Any:
        for record in queryset:
            self._record(request, audit.Action.PURGED, record, "deleted")
        return super().log_deletions(request, queryset)  # type: ignore[misc,unused-ignore]

    def _record(self, request: HttpRequest, action: audit.Action, record: Any, change: str) -> None:
        detail = f"{IN_ADMIN}: {self.describe(record)}, {change}"
        audit.record(signed_in(request), action, [self.subject_of(record)], detail, course=self.course_of(record))


def _change(name: str, value: object) -> str:
    if isinstance(value, QuerySet):
        return f"{name} → {', '.join(map(str, value)) or 'none'}"
    # Any other record may be a person.
    return f"{name} → {value}" if isinstance(value, bool | str) else f"{name} changed"
