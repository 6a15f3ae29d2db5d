"""Choose a study's tests and traits, and import scores."""

from typing import Any
from uuid import UUID

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from eduadapt import registry
from eduadapt.accounts.services.audit import Action
from eduadapt.courses.auditing import audited
from eduadapt.courses.forms.uploads import TableUploadForm
from eduadapt.courses.queries.access import staged_file_for
from eduadapt.courses.services.staging import stage_file
from eduadapt.tables import TableError
from sequences.forms.studies import ColumnForm, MeasuresForm
from sequences.models import Study
from sequences.models.questionnaires import QUESTIONNAIRE
from sequences.queries.access import study_for_teacher
from sequences.queries.score_rows import score_rows
from sequences.score_files import ScoreFile
from sequences.services.measures import import_scores, set_measures, withdraw_scores

HEADINGS = {"pretest": gettext_lazy("Import pretest scores"), "posttest": gettext_lazy("Import posttest scores")}
ROWS_PER_PAGE = 100


def measures(request: HttpRequest, study_id: UUID) -> HttpResponse:
    study = study_for_teacher(request.user, study_id)
    form = MeasuresForm(request.POST or None, study=study)
    if form.is_valid():
        try:
            set_measures(study, **form.cleaned_data)
        except ValidationError as error:
            form.add_error(None, error)
        else:
            messages.success(request, _("Saved."))
            return redirect(study)
    traits = study.activity.course.traits.select_related("source")
    ticked = study.traits.all() or ([] if study.has_measures else traits.filter(is_sensitive=False))
    context = {
        "study": study,
        "tab": "measures",
        "form": form,
        "traits": traits,
        "ticked": form.cleaned_data.get("traits", []) if form.is_bound else ticked,
        "new_questionnaire": registry.activity_kinds[QUESTIONNAIRE].create_route,
    }
    return render(request, "sequences/studies/measures.html", context)


def upload_scores(request: HttpRequest, study_id: UUID, stage: str) -> HttpResponse:
    study = study_for_teacher(request.user, study_id)
    context = _context(study, stage)
    if "withdraw" in request.POST:
        with audited(request, Action.RESULTS_REMOVED, study.activity, stage):
            withdraw_scores(study, stage)
        messages.success(request, _("The imported scores are removed."))
        return redirect(request.path)
    context["imported"] = study.scores.filter(stage=stage).values("learner").distinct().count()
    form = TableUploadForm(request.POST or None, request.FILES or None)
    if form.is_valid():
        name, content = form.cleaned_data["file"].name, form.cleaned_data["file"].read()
        try:
            ScoreFile(content, name)
        except TableError as error:
            context["problems"] = error.problems
        else:
            staged = stage_file(request.user, study.activity.course, name=name, content=content)
            return redirect("sequences:preview_scores", study.pk, stage, staged.pk)
    return render(request, "sequences/studies/upload_scores.html", context | {"form": form})


def preview_scores(request: HttpRequest, study_id: UUID, stage: str, file_id: UUID) -> HttpResponse:
    study = study_for_teacher(request.user, study_id)
    context, staged = _context(study, stage), staged_file_for(request.user, study.activity.course, file_id)
    try:
        file = ScoreFile(bytes(staged.content), staged.name)
    except TableError as error:
        raise Http404 from error
    form = _column_form(request, file, stage)
    context |= {"form": form, "filename": staged.name}
    try:
        rows = score_rows(study, stage, file, **form.cleaned_data) if form.is_valid() else []
    except TableError as error:
        rows, context["problems"] = [], error.problems
    percents = {row.learner.pk: row.score.percent for row in rows if row.learner and row.score.percent is not None}
    if percents and request.method == "POST":
        with audited(request, Action.RESULTS_UPLOADED, study.activity, f"{len(percents)} {stage} scores"):
            count = import_scores(study, stage, percents)
        message = ngettext("%(count)d score is new or changed.", "%(count)d scores are new or changed.", count)
        messages.success(request, message % {"count": count})
        return redirect("sequences:pretest" if stage == "pretest" else "sequences:participants", study.pk)
    if rows:
        context |= {
            "page": Paginator(rows, ROWS_PER_PAGE).get_page(request.GET.get("page")),
            "column": file.columns[form.cleaned_data["column"]],
            "taken": len(percents),
            "unknown": sum(row.learner is None for row in rows),
        }
    return render(request, "sequences/studies/preview_scores.html", context)


def _column_form(request: HttpRequest, file: ScoreFile, stage: str) -> ColumnForm:
    """A maximum that the file does not state is asked for: a guess would distort every gain."""
    column = file.likely_column(stage)
    stated = {"column": column, "out_of": None if column is None else file.stated_maximum(column)}
    sent = request.POST or (request.GET if "column" in request.GET else None)
    return ColumnForm(sent or (stated if stated["out_of"] else None), columns=file.columns, initial=stated)


def _context(study: Study, stage: str) -> dict[str, Any]:
    if stage not in HEADINGS:
        raise Http404
    return {"study": study, "tab": "measures", "stage": stage, "heading": HEADINGS[stage]}
