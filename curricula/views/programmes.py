"""Make a programme, appoint its advisers, and set its calendar and grade scale."""

from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from curricula.queries.access import programme_for_adviser


def programme_page(request: HttpRequest, programme_id: UUID) -> HttpResponse:
    return render(request, "curricula/base.html", {"programme": programme_for_adviser(request.user, programme_id)})
