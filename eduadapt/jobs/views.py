from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from eduadapt.jobs.queries import pending_job


@require_safe
def progress(request: HttpRequest, job_id: UUID) -> HttpResponse:
    """Tells only how far a job is. What it is about, and why it failed, are for the page that waits on it."""
    job = pending_job(job_id)
    if job is None:
        return HttpResponse(headers={"HX-Refresh": "true"})
    return render(request, "jobs/_progress.html", {"job": job})
