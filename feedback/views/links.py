"""Sort links from any search engine by how well they fit the reader."""

from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from feedback.forms.suggestions import SortLinksForm
from feedback.models import Link
from feedback.queries.access import library_for
from feedback.queries.links import own_links, sorted_links, sorting_job
from feedback.services.suggestions import keep_link, sort_links
from feedback.views.pages import library_page


def links(request: HttpRequest, library_id: UUID) -> HttpResponse:
    access = library_for(request.user, library_id)
    form = SortLinksForm(request.POST or None)
    if form.is_valid():
        sort_links(access, form.cleaned_data["links"])
        return redirect("feedback:links", library_id)
    context: dict[str, object] = {"form": form}
    if found := own_links(access):
        context |= {"job": sorting_job(found), "links": sorted_links(access, found)}
    return library_page(request, access, "feedback/suggestions/links.html", "suggestions", **context)


@require_POST
def keep(request: HttpRequest, link_id: int) -> HttpResponse:
    link = get_object_or_404(Link.objects.exclude(text=""), pk=link_id, links__user=request.user.pk or -1)
    document = keep_link(library_for(request.user, link.links.library_id), link)
    messages.success(request, _("It is on your shelf.") if document.library.is_shelf else _("It is in the library."))
    return redirect(document)
