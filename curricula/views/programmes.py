"""Make a programme, appoint its advisers, and set its calendar and grade scale."""

from typing import Any
from uuid import UUID

from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from curricula.forms.programmes import AdviserForm, NewProgrammeForm, SettingsForm
from curricula.models import Programme
from curricula.queries.access import programme_for_adviser
from curricula.services import programmes
from eduadapt.accounts.queries import administrator


def posted(request: HttpRequest) -> Any:
    return request.POST if request.method == "POST" else None


def new_programme(request: HttpRequest) -> HttpResponse:
    actor = administrator(request)
    form = NewProgrammeForm(posted(request), initial={"adviser": actor.username})
    if form.is_valid():
        with transaction.atomic():
            programme = programmes.create_programme(form.cleaned_data["title"], form.rules())
            programmes.appoint_adviser(actor, programme, form.cleaned_data["adviser"])
        messages.success(request, _("The programme is made. Its advisers find it on their home page."))
        return redirect("curricula:advisers", programme.pk)
    return render(request, "curricula/programmes/new.html", {"form": form})


def advisers_page(request: HttpRequest, programme_id: UUID) -> HttpResponse:
    actor = administrator(request)
    programme = get_object_or_404(Programme, pk=programme_id)
    form = AdviserForm(posted(request))
    if form.is_valid():
        programmes.appoint_adviser(actor, programme, form.cleaned_data["adviser"])
        return redirect(request.path)
    context = {"programme": programme, "form": form, "advisers": programme.advisers.order_by("name", "username")}
    return render(request, "curricula/programmes/advisers.html", context)


@require_POST
def remove_adviser(request: HttpRequest, programme_id: UUID, user_id: int) -> HttpResponse:
    actor = administrator(request)
    programme = get_object_or_404(Programme, pk=programme_id)
    programmes.remove_adviser(actor, programme, get_object_or_404(programme.advisers, pk=user_id))
    return redirect("curricula:advisers", programme.pk)


def settings_page(request: HttpRequest, programme_id: UUID) -> HttpResponse:
    programme = programme_for_adviser(request.user, programme_id)
    # A copy, since a form writes even what it refuses into its instance.
    form = SettingsForm(
        posted(request), instance=Programme.objects.get(pk=programme.pk), has_students=programme.students.exists()
    )
    if form.is_valid():
        with programmes.changing(programme):
            form.save()
        messages.success(request, _("The settings are saved."))
        return redirect(request.path)
    return render(
        request, "curricula/programmes/settings.html", {"programme": programme, "tab": "settings", "form": form}
    )
