"""The ways into a library, its list of documents, and its options."""

from uuid import UUID

from django.contrib import messages
from django.core.paginator import Paginator
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from eduadapt.accounts.queries import signed_in
from feedback.forms.library import LibraryForm
from feedback.models import Document, Library, Tag
from feedback.queries.access import courses_for, library_for, library_for_manager, shared_by
from feedback.queries.documents import listed
from feedback.queries.fit import fit_for
from feedback.queries.ratings import current_ratings
from feedback.queries.search import search
from feedback.services import learning
from feedback.services.libraries import course_library, shelf_of
from feedback.views.pages import library_page

PAGE_SIZE = 20
MOST_MATCHES = 200
TAGS_OFFERED = 300


@require_safe
def shelf(request: HttpRequest) -> HttpResponse:
    return _enter(shelf_of(signed_in(request)), is_teacher=False)


@require_safe
def course(request: HttpRequest, course_id: UUID) -> HttpResponse:
    found = get_object_or_404(courses_for(request.user), pk=course_id)
    library = course_library(found)
    return _enter(library, is_teacher=library_for(request.user, library.pk).is_teacher)


def _enter(library: Library, *, is_teacher: bool) -> HttpResponse:
    is_to_read = not is_teacher and library.documents.exists()
    return redirect("feedback:suggestions" if is_to_read else "feedback:library", library.pk)


@require_safe
def documents(request: HttpRequest, library_id: UUID) -> HttpResponse:
    access = library_for(request.user, library_id)
    typed, tag, show = (request.GET.get(name, "").strip() for name in ("search", "tag", "show"))
    chosen = access.library.documents.all()
    if tag:
        chosen = chosen.filter(pk__in=Tag.objects.filter(name=tag).values("document"))
    if show == "rated":
        chosen = chosen.filter(pk__in=current_ratings().filter(learner__user=access.user).values("document"))
    elif show == "shared":
        chosen = chosen.exclude(shared_by=None)
    fit = fit_for(access.library, access.learner)
    # A teacher looks things up for the class, so their own level is beside the point.
    is_by_fit = bool(typed) and not access.is_teacher
    ids: list[int] | QuerySet[Document, int] = chosen.order_by("-pk").values_list("pk", flat=True)
    if typed:
        found = search(access.library, typed, among=chosen, limit=MOST_MATCHES)
        ids = fit.best_first(found) if is_by_fit else found
    page = Paginator(ids, PAGE_SIZE).get_page(request.GET.get("page"))
    tags = Tag.objects.filter(document__library=access.library).values_list("name", flat=True).distinct()
    left_behind = shared_by(access.user).exclude(library__course__in=courses_for(access.user)).order_by("pk")
    return library_page(
        request,
        access,
        "feedback/library/documents.html",
        "library",
        page=page,
        documents=[(each, "" if access.is_teacher else fit.label(each.pk)) for each in listed(access, page)],
        is_by_fit=is_by_fit,
        is_cut=bool(typed) and page.paginator.count == MOST_MATCHES,
        tags=sorted({*tags[:TAGS_OFFERED], tag} - {""}, key=str.casefold),
        left_behind=left_behind[:PAGE_SIZE] if access.library.is_shelf else [],
        search=typed,
        tag=tag,
        show=show,
    )


def settings(request: HttpRequest, library_id: UUID) -> HttpResponse:
    access = library_for_manager(request.user, library_id)
    form = LibraryForm(request.POST or None, instance=access.library)
    if form.is_valid():
        with transaction.atomic():
            form.save()
            if {"language", "method"} & set(form.changed_data):
                learning.settings_changed(access.library)
        messages.success(request, _("Saved."))
        return redirect("feedback:settings", library_id)
    return library_page(request, access, "feedback/library/settings.html", "settings", form=form)
