"""Rate any page on the web. The bookmarklet only opens our own page, so no other site can send a rating."""

import json

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from eduadapt.accounts.queries import signed_in
from feedback.forms.adding import PageForm
from feedback.forms.library import RatingForm
from feedback.queries.access import library_for
from feedback.services.batches import add_links
from feedback.services.libraries import shelf_of
from feedback.texts.addresses import address_key
from feedback.views.pages import library_page


def bookmarklet(request: HttpRequest) -> str:
    start = json.dumps(request.build_absolute_uri(f"{reverse('feedback:rate_page')}?address="))
    return f"javascript:void(window.open({start}+encodeURIComponent(location.href),'_blank','noopener'))"


def rate_page(request: HttpRequest) -> HttpResponse:
    access = library_for(request.user, shelf_of(signed_in(request)).pk)
    form, rating = PageForm(request.POST or request.GET or None), RatingForm(request.POST)
    if form.is_valid():
        address = form.cleaned_data["address"]
        if rating.is_valid() and (stars := rating.cleaned_data["stars"]):
            return redirect(add_links(access, [address], stars=stars))
        if document := access.library.documents.filter(address_key=address_key(address)).only("library").first():
            return redirect(f"{document.get_absolute_url()}#rating-{document.pk}")
    context = {"form": form, "bookmarklet": bookmarklet(request)}
    return library_page(request, access, "feedback/library/rate_page.html", "", **context)
