"""The administrator's background corpora."""

from uuid import UUID

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from eduadapt.accounts.queries import administrator
from eduadapt.jobs.queries import latest_job
from feedback.forms.teaching import CorpusForm
from feedback.models import BackgroundCorpus
from feedback.queries.batches import explain
from feedback.services import background

PROBLEMS_SHOWN = 20


def corpora(request: HttpRequest) -> HttpResponse:
    administrator(request)
    form = CorpusForm(request.POST or None, request.FILES or None)
    if form.is_valid():
        try:
            background.stage_corpus(**form.cleaned_data)
        except ValidationError as error:
            form.add_error("file", error)
        else:
            return redirect("feedback:background")
    rows = []
    for corpus in BackgroundCorpus.objects.select_related("file").annotate(size=Count("texts")).order_by("-added_at"):
        left_out = corpus.file.left_out if hasattr(corpus, "file") else []
        job = None if corpus.is_published else latest_job(background.READ_CORPUS, str(corpus.pk))
        rows.append((corpus, job, [(name, explain(problem)) for name, problem in left_out[:PROBLEMS_SHOWN]]))
    return render(request, "feedback/teaching/background.html", {"form": form, "rows": rows})


@require_POST
def change(request: HttpRequest, corpus_id: UUID) -> HttpResponse:
    administrator(request)
    corpus = get_object_or_404(BackgroundCorpus, pk=corpus_id)
    if "remove" in request.POST:
        background.remove_corpus(corpus)
        messages.success(request, _("“%(name)s” is removed.") % {"name": corpus})
    else:
        background.publish_corpus(corpus)
    return redirect("feedback:background")
