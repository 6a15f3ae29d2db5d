"""A teacher's page about their course's roster and grades on the platform."""

from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from eduadapt.accounts.queries import signed_in
from eduadapt.courses.queries.access import course_for_teacher
from eduadapt.jobs.models import Job
from eduadapt.jobs.queries import latest_job
from eduadapt.lti.models import Column, CourseLink
from eduadapt.lti.queries.access import links
from eduadapt.lti.queries.columns import columns_in_use, standings_in
from eduadapt.lti.services import grades
from eduadapt.lti.services.links import SYNC, request_roster, unlink


def course(request: HttpRequest, course_id: UUID) -> HttpResponse:
    course = course_for_teacher(request.user, course_id)
    linked = [(each, _reading(each), standings_in(each)) for each in links().filter(course=course)]
    context = {"course": course, "tab": "settings", "linked": linked, "choices": Column.Sends.choices}
    with timezone.override(course.time_zone):
        return render(request, "lti/course.html", context)


def _reading(link: CourseLink) -> Job | None:
    """A try that is put off for later is no work in progress, and must not hide why the last one failed."""
    job = latest_job(SYNC, str(link.pk))
    return job if job and job.start_at <= timezone.now() else None


@require_POST
def change_link(request: HttpRequest, link_id: UUID) -> HttpResponse:
    teacher = signed_in(request)
    link = get_object_or_404(links(), pk=link_id, course__teachers=teacher)
    if "unlink" in request.POST:
        unlink(teacher, link)
        messages.success(request, _("The courses are no longer linked. Students and results are still here."))
    else:
        request_roster(link)
    return redirect("lti:course", link.course_id)


@require_POST
def change_column(request: HttpRequest, column_id: UUID) -> HttpResponse:
    teacher = signed_in(request)
    column = get_object_or_404(columns_in_use(), pk=column_id, link__course__teachers=teacher)
    if request.POST.get("sends") in Column.Sends.values:
        grades.choose_what_is_sent(teacher, column, request.POST["sends"])
        messages.success(request, _("Saved."))
    else:
        grades.try_again(Column.objects.filter(pk=column.pk))
        messages.success(request, _("The grades are on their way. Reload this page in a moment to see how it went."))
    return redirect("lti:course", column.link.course_id)
