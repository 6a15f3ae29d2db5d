"""Read, rate, change and share one document."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from eduadapt.accounts.queries import signed_in
from eduadapt.accounts.services.users import learner_of
from feedback.forms.library import DocumentForm, RatingForm, ShareForm
from feedback.models import Document
from feedback.queries.access import (
    courses_to_share_with,
    document_for,
    document_to_change,
    libraries_for,
    library_for,
    shared_by,
)
from feedback.queries.ratings import own_stars
from feedback.queries.reading_lists import list_given_with
from feedback.services import documents, ratings
from feedback.services.libraries import course_library, shelf_of
from feedback.views.pages import library_page


@require_safe
def read(request: HttpRequest, document_id: int) -> HttpResponse:
    access, document = document_for(request.user, document_id)
    document.own_stars = own_stars(access.learner, [document.pk]).get(document.pk)
    headings = set(document.headings)
    context: dict[str, object] = {
        "document": document,
        "paragraphs": [(each, each in headings) for each in document.text.split("\n\n")],
        "may_change": access.may_change(document),
        "has_shared": access.has_shared(document),
        "reading_list": access.learner and list_given_with(document, access.learner.pk),
    }
    if access.library.is_shelf:
        libraries = libraries_for(access.user).exclude(course=None)
        copies = list(
            Document.objects.filter(library__in=libraries, fingerprint=document.fingerprint)
            .select_related("library__course")
            .defer("text")
        )
        context["copies"] = [(copy, access.has_shared(copy)) for copy in copies]
        context["courses"] = courses_to_share_with(access.user).exclude(library__in=[copy.library for copy in copies])
    return library_page(request, access, "feedback/library/document.html", "", **context)


@require_POST
def rate(request: HttpRequest, document_id: int) -> HttpResponse:
    access, document = document_for(request.user, document_id)
    form = RatingForm(request.POST)
    if not form.is_valid():
        messages.error(request, _("Choose from 1 to 5 stars."))
        return redirect(document)
    document.own_stars = form.cleaned_data["stars"]
    ratings.rate(access.learner or learner_of(access.user), document, document.own_stars)
    back = request.POST.get("next", "")
    if not (back.startswith("/") and url_has_allowed_host_and_scheme(back, None)):
        back = document.get_absolute_url()
    if "HX-Request" in request.headers:
        return render(request, "feedback/_stars.html", {"document": document, "back": back})
    return redirect(f"{back}#rating-{document.pk}")


def edit(request: HttpRequest, document_id: int) -> HttpResponse:
    access, document = document_to_change(request.user, document_id)
    initial = {"title": document.title, "tags": ", ".join(tag.name for tag in document.tags.all())}
    form = DocumentForm(request.POST or None, initial=initial, library=access.library)
    if form.is_valid():
        documents.edit_document(document, **form.cleaned_data)
        return redirect(document)
    return library_page(request, access, "feedback/library/edit.html", "", document=document, form=form)


@require_POST
def remove(request: HttpRequest, document_id: int) -> HttpResponse:
    access, document = document_to_change(request.user, document_id)
    documents.remove_documents(access.library, Document.objects.filter(pk=document.pk))
    messages.success(request, _("“%(title)s” was removed.") % {"title": document.title})
    return redirect(access.library)


@require_POST
def share(request: HttpRequest, document_id: int) -> HttpResponse:
    access, document = document_for(request.user, document_id)
    if not access.library.is_shelf:
        raise Http404
    form = ShareForm(request.POST, user=access.user)
    if form.is_valid():
        there = library_for(access.user, course_library(form.cleaned_data["course"]).pk)
        is_new = documents.copy_document(document, there.library, shared_by=there.sharer)[1]
        message = _("Shared with %(course)s.") if is_new else _("%(course)s already has this document.")
        messages.success(request, message % {"course": there.library.course})
    else:
        messages.error(request, _("Choose a course of yours in which students may share documents."))
    return redirect(document)


@require_POST
def take_back(request: HttpRequest, document_id: int) -> HttpResponse:
    document = get_object_or_404(shared_by(request.user), pk=document_id)
    kept = documents.take_back(document, shelf_of(signed_in(request)))
    messages.success(request, _("It has left %(course)s, and is on your shelf.") % {"course": document.library.course})
    return redirect(kept)
