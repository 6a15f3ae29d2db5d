"""A teacher uploads a table of results."""

from uuid import UUID

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST

from assessment.forms.uploads import ConfirmUploadForm
from assessment.importing.points_table import PointsTable, read_points_table
from assessment.models import Quiz
from assessment.queries.access import quiz_for_teacher
from assessment.queries.exports import empty_table
from assessment.queries.uploads import plan_upload
from assessment.services import uploads
from assessment.views.pages import quiz_page, refusals_shown
from eduadapt.courses.forms.uploads import TableUploadForm
from eduadapt.courses.queries.access import staged_file_for
from eduadapt.courses.services.staging import stage_file
from eduadapt.tables import TableError, download


def _upload_page(request: HttpRequest, quiz: Quiz, form: TableUploadForm, problems: list[str]) -> HttpResponse:
    earlier = quiz.uploads.exclude(published_at=None).order_by("-published_at")
    return quiz_page(request, quiz, "upload", tab="upload", form=form, problems=problems, earlier=earlier)


def upload(request: HttpRequest, quiz_id: UUID) -> HttpResponse:
    quiz = quiz_for_teacher(request.user, quiz_id)
    form = TableUploadForm(request.POST, request.FILES) if request.method == "POST" else TableUploadForm()
    if not form.is_valid():
        return _upload_page(request, quiz, form, [])
    name, content = form.cleaned_data["file"].name, form.cleaned_data["file"].read()
    try:
        plan_upload(quiz, read_points_table(content, name))
    except TableError as error:
        return _upload_page(request, quiz, form, error.problems)
    staged = stage_file(request.user, quiz.activity.course, name=name, content=content)
    return redirect("assessment:preview_upload", quiz.pk, staged.pk)


def preview_upload(request: HttpRequest, quiz_id: UUID, file_id: UUID) -> HttpResponse:
    quiz = quiz_for_teacher(request.user, quiz_id)
    staged = staged_file_for(request.user, quiz.activity.course, file_id)
    try:
        table = read_points_table(bytes(staged.content), staged.name)
        plan = plan_upload(quiz, table)
    except TableError as error:
        return _upload_page(request, quiz, TableUploadForm(), error.problems)
    form = ConfirmUploadForm(request.POST if request.method == "POST" else None, plan=plan)
    if form.is_valid():
        try:
            return _store(request, quiz, table, form)
        except TableError as error:
            form.add_error(None, ValidationError(error.problems))
        except ValidationError as refusal:
            form.add_error(None, refusal)
    sample = [(label, row[:8]) for label, row in zip(table.students[:5], table.points[:5].tolist(), strict=True)]
    return quiz_page(request, quiz, "upload_preview", tab="upload", plan=plan, form=form, sample=sample)


def _store(request: HttpRequest, quiz: Quiz, table: PointsTable, form: ConfirmUploadForm) -> HttpResponse:
    choices = form.cleaned_data
    stored = uploads.import_table(
        quiz,
        table,
        user_id=request.user.pk,
        maxima=form.maxima(),
        attach=choices.get("attach", False),
        empty_is_blank=choices.get("empty") == "blank",
        # Rows that the teacher would not attach are someone else's, whatever their ids.
        namesakes_are_new=choices.get("namesakes") == "new" or choices.get("attach") is False,
    )
    if stored is None:
        messages.info(request, _("Everything in that file is here already."))
    else:
        saved = ngettext(
            "The result of %(count)d student is saved.", "The results of %(count)d students are saved.", stored.students
        )
        messages.success(request, saved % {"count": stored.students})
    return redirect("assessment:model", quiz.pk)


@require_POST
def remove_upload(request: HttpRequest, quiz_id: UUID, upload_id: UUID) -> HttpResponse:
    quiz = quiz_for_teacher(request.user, quiz_id)
    with refusals_shown(request):
        uploads.remove_upload(quiz, upload_id)
        messages.success(request, _("The upload and its results are removed."))
    return redirect("assessment:upload", quiz.pk)


def table_to_fill_in(request: HttpRequest, quiz_id: UUID) -> HttpResponse:
    quiz = quiz_for_teacher(request.user, quiz_id)
    return download({_("Results"): empty_table(quiz)}, filename=quiz.activity.title, format="xlsx")
