"""A teacher downloads a quiz's results."""

from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from assessment.queries.access import quiz_for_teacher
from assessment.queries.exports import report_sheets
from assessment.queries.report import Report
from eduadapt.tables import FileFormat, download


def export(request: HttpRequest, quiz_id: UUID, format: FileFormat) -> HttpResponse:
    quiz = quiz_for_teacher(request.user, quiz_id)
    sheets = report_sheets(Report(quiz, request.GET.get("group", "")))
    with timezone.override(quiz.activity.course.time_zone):
        return download(sheets, filename=quiz.activity.title, format=format)
