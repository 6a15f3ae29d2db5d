"""A teacher takes questions out, as Moodle XML or GIFT."""

from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.utils.translation import gettext as _

from assessment.formats.bank import Skipped
from assessment.formats.gift import write_gift
from assessment.formats.moodle import write_moodle
from assessment.models import Quiz
from assessment.queries.exchange import drafts_in, files_shown_by
from assessment.queries.sheets import sheet_of
from assessment.views.imports import quiz_of
from assessment.views.pages import as_id
from eduadapt.accounts.services.audit import unlogged_download
from eduadapt.courses.models import Course
from eduadapt.courses.queries.access import course_for_teacher


@unlogged_download
def export_questions(request: HttpRequest, course_id: UUID) -> HttpResponse:
    """A POST names ticked `questions`, or a `quiz`, or has the `scope` "all" for the whole bank."""
    course = course_for_teacher(request.user, course_id)
    if request.method != "POST":
        quizzes = Quiz.objects.filter(activity__course=course).select_related("activity").order_by("activity__title")
        context = {"course": course, "tab": "bank", "quizzes": quizzes, "count": course.questions.count()}
        context |= {"quiz": quiz_of(course, request.GET.get("quiz", ""))}
        return render(request, "assessment/export_questions.html", context)

    quiz = quiz_of(course, request.POST.get("quiz", ""))
    drafts = drafts_in(course, _chosen(request, course, quiz))
    if not drafts:
        messages.error(request, _("There are no questions to export. Choose some first."))
        return redirect("assessment:bank", course.pk)
    left_out = [Skipped(draft.name, _("It is not typed in yet.")) for draft in drafts if not draft.stem]
    drafts, lost = [draft for draft in drafts if draft.stem], list[str]()
    if is_gift := request.POST.get("format") == "gift":
        text, skipped, lost = write_gift(drafts)
        content, left_out = text.encode(), left_out + skipped
    else:
        content = write_moodle(drafts, files_shown_by(course, drafts))
    if (left_out or lost) and "anyway" not in request.POST:
        sent = [(name, value) for name in ("quiz", "questions", "scope") for value in request.POST.getlist(name)]
        losses = {"left_out": left_out, "lost": lost, "sent": sent, "is_gift": is_gift}
        return render(request, "assessment/export_losses.html", {"course": course, "tab": "bank", **losses})
    name = slugify(quiz.activity.title if quiz else course.title, allow_unicode=True)[:100] or "questions"
    extension, content_type = ("gift.txt", "text/plain") if is_gift else ("xml", "application/xml")
    headers = {"Content-Disposition": content_disposition_header(True, f"{name}.{extension}")}
    return HttpResponse(content, content_type=f"{content_type}; charset=utf-8", headers=headers)


def _chosen(request: HttpRequest, course: Course, quiz: Quiz | None) -> list[UUID]:
    if quiz:
        return [item.question_id for item in sheet_of(quiz.version_id).entries]
    if "questions" in request.POST or request.POST.get("scope") != "all":
        return list(dict.fromkeys(map(as_id, request.POST.getlist("questions"))))
    return list(course.questions.order_by("created_at", "name").values_list("pk", flat=True))
