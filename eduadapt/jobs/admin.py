from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext

from eduadapt.admin_base import HistoryAdmin
from eduadapt.jobs.kinds import job_kinds
from eduadapt.jobs.models import Job
from eduadapt.jobs.services import request_job


@admin.register(Job)
class JobAdmin(HistoryAdmin):
    is_disposable = True
    list_display = ["kind", "subject", "state", "tries", "requested_at", "finished_at", "error"]
    list_filter = ["state", "kind"]
    search_fields = ["subject"]
    ordering = ["-requested_at"]
    actions = ["retry"]

    @admin.action(description=_("Run the selected jobs again"), permissions=["retry"])
    def retry(self, request: HttpRequest, jobs: QuerySet[Job]) -> None:
        count = len({request_job(job.kind, job.subject) for job in jobs.filter(kind__in=job_kinds)})
        self.message_user(request, ngettext("%d job will run.", "%d jobs will run.", count) % count)

    def has_retry_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("jobs.change_job")
