"""A teacher reads how the class did."""

from typing import Literal
from uuid import UUID

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils import timezone
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST

from assessment.queries.access import attempt_for_teacher, quiz_for_teacher
from assessment.queries.attempts import marked_answers, versions_with_other_bands
from assessment.queries.exports import report_sheets
from assessment.queries.report import Report
from assessment.queries.results import result_context
from assessment.services.rebanding import apply_current_bands
from assessment.views.pages import PAGE_SIZE, quiz_page
from eduadapt.tables import download


def report(request: HttpRequest, quiz_id: UUID) -> HttpResponse:
    quiz = quiz_for_teacher(request.user, quiz_id)
    found = Report(quiz, request.GET.get("group", ""))
    return quiz_page(
        request,
        quiz,
        "report",
        tab="report",
        report=found,
        page=Paginator(found.placed, PAGE_SIZE).get_page(request.GET.get("page")),
        unplaced=found.unplaced[:PAGE_SIZE],
        has_other_bands=bool(versions_with_other_bands(quiz)),
        now=timezone.now(),
    )


def export(request: HttpRequest, quiz_id: UUID, format: Literal["csv", "xlsx"]) -> HttpResponse:
    quiz = quiz_for_teacher(request.user, quiz_id)
    sheets = report_sheets(Report(quiz, request.GET.get("group", "")))
    with timezone.override(quiz.activity.course.time_zone):
        return download(sheets, filename=quiz.activity.title, format=format)


def review_attempt(request: HttpRequest, attempt_id: UUID) -> HttpResponse:
    attempt = attempt_for_teacher(request.user, attempt_id)
    others = attempt.quiz.attempts.standing().filter(learner=attempt.learner_id).exclude(pk=attempt.pk)
    context = result_context(attempt) | {"answers": marked_answers(attempt), "others": others.order_by("started_at")}
    del context["quiz"]
    return quiz_page(request, attempt.quiz, "review_attempt", tab="report", **context)


@require_POST
def apply_bands(request: HttpRequest, quiz_id: UUID) -> HttpResponse:
    quiz = quiz_for_teacher(request.user, quiz_id)
    count = apply_current_bands(quiz)
    placed = ngettext(
        "%(count)d result now uses the current bands.", "%(count)d results now use the current bands.", count
    )
    messages.success(request, placed % {"count": count})
    return redirect("assessment:report", quiz.pk)
