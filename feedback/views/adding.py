"""Add documents, and see what became of them."""

from uuid import UUID

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Case, F, When
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from feedback.forms.adding import FilesForm, LinksForm, PasteForm
from feedback.models import BatchItem
from feedback.queries.access import batch_for, library_for
from feedback.queries.batches import batch_job, counts, explain
from feedback.services import batches
from feedback.views.bookmarklet import bookmarklet
from feedback.views.pages import library_page

FORMS = {"files": FilesForm, "links": LinksForm, "paste": PasteForm}
PAGE_SIZE = 50
RECENT_BATCHES = 5


def add(request: HttpRequest, library_id: UUID) -> HttpResponse:
    access = library_for(request.user, library_id)
    if not access.may_add:
        raise Http404
    way, initial = request.POST.get("way", ""), {"address": request.GET.get("address", "")}
    sent = {way: (request.POST, request.FILES)}
    forms = {
        name: form(*sent.get(name, ()), library=access.library, auto_id=f"{name}_%s", initial=initial)
        for name, form in FORMS.items()
    }
    if (form := forms.get(way)) and form.is_valid():
        typed = form.cleaned_data
        if isinstance(form, FilesForm):
            return redirect(batches.add_files(access, typed["files"], typed["tags"]))
        if not isinstance(form, PasteForm):
            return redirect(batches.add_links(access, typed["links"], typed["tags"]))
        document, is_new = batches.add_pasted(access, form.pasted)
        messages.success(request, _("Added.") if is_new else _("The library already has this document. Here it is."))
        return redirect(document)
    recent = access.library.batches.filter(user=access.user).order_by("-created_at")[:RECENT_BATCHES]
    context = {"forms": forms, "recent": recent, "bookmarklet": bookmarklet(request)}
    return library_page(request, access, "feedback/library/add.html", "add", **context)


@require_safe
def batch(request: HttpRequest, batch_id: UUID) -> HttpResponse:
    access, found = batch_for(request.user, batch_id)
    failures_first = Case(When(state=BatchItem.State.FAILED, then=0), default=1)
    items = found.items.annotate(title=F("document__title")).order_by(failures_first, "pk")
    job = batch_job(found)
    page = Paginator(items, PAGE_SIZE).get_page(request.GET.get("page"))
    rows = [(item, item.problem and explain(item.problem)) for item in page]
    context = {"batch": found, "job": job, "counts": counts(found), "page": page, "rows": rows}
    return library_page(request, access, "feedback/library/batch.html", "add", **context)


@require_POST
def undo(request: HttpRequest, batch_id: UUID) -> HttpResponse:
    access, found = batch_for(request.user, batch_id)
    batches.undo(found)
    messages.success(request, _("The documents that you added then were removed."))
    return redirect(access.library)
