"""A teacher imports a file of questions."""

from uuid import UUID

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from assessment.formats.bank import FormatError
from assessment.formats.reading import read_questions
from assessment.formats.spreadsheet_columns import SAMPLE_ROWS
from assessment.formats.staged import StagedBank
from assessment.forms.exchange import QuestionFileForm
from assessment.media_names import CONTENT_TYPES
from assessment.models import QuestionImport, Quiz
from assessment.queries.exchange import IMPORT, import_for_teacher, is_staged, staged_bank
from assessment.services.imports import confirm_import, stage_import
from assessment.views.media import PICTURE_POLICY
from assessment.views.pages import PAGE_SIZE, as_id
from assessment.views.previews import preview_of
from eduadapt import limits
from eduadapt.accounts.services.audit import unlogged_download
from eduadapt.courses.models import Course
from eduadapt.courses.queries.access import course_for_teacher
from eduadapt.jobs.queries import latest_job
from eduadapt.tables import download

QUESTIONS_SHOWN = 20
SKIPPED_SHOWN = 10
IMPORTS_LISTED = 5


def quiz_of(course: Course, quiz_id: str) -> Quiz | None:
    quizzes = Quiz.objects.select_related("activity")
    return get_object_or_404(quizzes, pk=as_id(quiz_id), activity__course=course) if quiz_id else None


def import_questions(request: HttpRequest, course_id: UUID) -> HttpResponse:
    course = course_for_teacher(request.user, course_id)
    quiz, problems = quiz_of(course, request.GET.get("quiz", "")), []
    form = QuestionFileForm(request.POST, request.FILES) if request.method == "POST" else QuestionFileForm()
    if form.is_valid():
        file = form.cleaned_data["file"]
        try:
            bank = read_questions(file.read(), file.name)
        except FormatError as error:
            problems = str(error).splitlines()
        else:
            if not quiz or len(bank.questions) <= limits.MAX_QUIZ_QUESTIONS:
                record = stage_import(course, bank, filename=file.name, user_id=request.user.pk, quiz=quiz)
                return redirect("assessment:question_import", record.pk)
            message = _("The file holds %(count)d questions, and a quiz takes %(most)d. Import it into the bank.")
            problems = [message % {"count": len(bank.questions), "most": limits.MAX_QUIZ_QUESTIONS}]
    earlier = course.question_imports.exclude(confirmed_at=None).defer("added").order_by("-confirmed_at")
    context = {"course": course, "tab": "bank", "quiz": quiz, "form": form, "problems": problems}
    context |= {"earlier": earlier[:IMPORTS_LISTED], "megabytes": limits.MAX_UPLOAD_BYTES // limits.MEGABYTE}
    return render(request, "assessment/import_questions.html", context)


def question_import(request: HttpRequest, import_id: UUID) -> HttpResponse:
    """One address shows an import's preview, then its progress, and then what it did."""
    record = import_for_teacher(request.user, import_id)
    job = latest_job(IMPORT, str(record.pk))
    if not record.published_at and not is_staged(record):
        messages.error(request, _("That file is no longer kept. Upload it again."))
        return redirect("assessment:import_questions", record.course_id)
    if request.method == "POST":
        confirm_import(record)
        return redirect("assessment:question_import", record.pk)
    context = {"course": record.course, "tab": "bank", "quiz": record.live_quiz, "record": record, "job": job}
    if record.published_at or (job and job.is_pending):
        return render(request, "assessment/import_progress.html", context | _outcome(record))
    with staged_bank(record) as staged:
        return render(request, "assessment/import_preview.html", context | _preview(request, record, staged))


def _outcome(record: QuestionImport) -> dict[str, object]:
    if not record.published_at:
        return {}
    outcome: dict[str, object] = {"added": len(record.added)}
    if is_staged(record):
        with staged_bank(record) as staged:
            outcome |= {"known": len(staged.contents.fingerprints) - len(record.added)}
            outcome |= {"skipped": staged.skipped[:PAGE_SIZE], "skipped_count": len(staged.skipped)}
    return outcome


def _preview(request: HttpRequest, record: QuestionImport, staged: StagedBank) -> dict[str, object]:
    contents, show = staged.contents, request.GET.get("show", "")
    total, known = len(contents.fingerprints), set(contents.known)
    context: dict[str, object] = {"show": show, "total": total, "new": total - len(known), "known": len(known)}
    context |= {"warned": len(contents.warned), "skipped_count": len(staged.skipped)}
    if show == "skipped":
        skipped = Paginator(staged.skipped, PAGE_SIZE).get_page(request.GET.get("page"))
        return context | {"page": skipped, "skipped": skipped.object_list}
    listed = {"warnings": contents.warned, "known": contents.known}.get(show, range(total))
    page = Paginator(listed, QUESTIONS_SHOWN).get_page(request.GET.get("page"))
    folder = reverse("assessment:import_media", args=[record.pk, "-"]).removesuffix("-")
    previews = [
        preview_of(question, number=place + 1, is_known=place in known, media_folder=folder)
        for place, question in zip(page, staged.questions(page), strict=True)
    ]
    is_first_page = not show and page.number == 1
    return context | {"page": page, "previews": previews, "skipped": staged.skipped[: SKIPPED_SHOWN * is_first_page]}


@require_safe
def import_media(request: HttpRequest, import_id: UUID, name: str) -> HttpResponse:
    record, content = import_for_teacher(request.user, import_id), None
    if is_staged(record):
        with staged_bank(record) as staged:
            content = staged.file(name)
    if content is None:
        raise Http404
    headers = {"Content-Security-Policy": PICTURE_POLICY}
    return HttpResponse(content, content_type=CONTENT_TYPES[name.rpartition(".")[2]], headers=headers)


@unlogged_download
@require_safe
def question_template(request: HttpRequest, course_id: UUID) -> HttpResponse:
    course_for_teacher(request.user, course_id)
    return download({_("Questions"): SAMPLE_ROWS}, filename=_("Questions"), format="xlsx")
