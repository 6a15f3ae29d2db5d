"""Import an ontology or a glossary into a library."""

from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from eduadapt.jobs.queries import latest_job
from feedback.forms.ontologies import OntologyForm
from feedback.ontologies.ontology import OntologyError
from feedback.queries.access import library_for_manager
from feedback.queries.ontologies import READ_ONTOLOGY, files_of, ontology_for_manager, replaced_by
from feedback.services.ontologies import publish_ontology, remove_ontology, stage_ontology
from feedback.views.pages import library_page


def files(request: HttpRequest, library_id: UUID) -> HttpResponse:
    access = library_for_manager(request.user, library_id)
    form = OntologyForm(request.POST, request.FILES) if request.method == "POST" else OntologyForm()
    if form.is_valid():
        upload = form.cleaned_data["file"]
        file = stage_ontology(access.library, upload.name, upload.read())
        if file.is_published:
            messages.info(request, _("The library already has this file, so nothing was added."))
        return redirect(file)
    return library_page(
        request, access, "feedback/concepts/files.html", "map", form=form, files=files_of(access.library)
    )


def preview(request: HttpRequest, file_id: UUID) -> HttpResponse:
    access, file = ontology_for_manager(request.user, file_id)
    if request.method == "POST" and file.language:
        try:
            publish_ontology(file)
        except OntologyError as error:
            messages.error(request, str(error))
            return redirect(file)
        messages.success(request, _("The concepts were imported."))
        return redirect("feedback:map", file.library_id)
    context = {"file": file, "job": latest_job(READ_ONTOLOGY, str(file.pk)), "replaces": replaced_by(file).exists()}
    return library_page(request, access, "feedback/concepts/preview.html", "map", **context)


@require_POST
def remove(request: HttpRequest, file_id: UUID) -> HttpResponse:
    access, file = ontology_for_manager(request.user, file_id)
    remove_ontology(file)
    messages.success(request, _("The file was removed."))
    return redirect("feedback:ontologies", access.library.pk)
