"""Teachers' notes of what they did about a student."""

from uuid import UUID

from django.contrib import messages
from django.db.models import prefetch_related_objects
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_POST

from eduadapt.accounts.queries import signed_in
from eduadapt.admission.numbers import whole_number
from eduadapt.courses.queries.access import enrolment_for_teacher
from eduadapt.portraits.forms.attention import NoteForm
from eduadapt.portraits.models import Note


@require_POST
def note(request: HttpRequest, enrolment_id: UUID) -> HttpResponse:
    enrolment = enrolment_for_teacher(request.user, enrolment_id)
    form = NoteForm(request.POST, instance=Note(enrolment=enrolment, author=signed_in(request)))
    problem = ""
    if (note_id := whole_number(request.POST.get("remove", ""))) is not None:
        enrolment.notes.filter(pk=note_id).delete()
    elif form.is_valid():
        form.save()
    else:
        problem = str(form.errors["text"][0])
    if "HX-Request" in request.headers:
        prefetch_related_objects([enrolment], "notes__author")
        context = {
            "course": enrolment.course,
            "enrolment": enrolment,
            "is_open": True,
            "problem": problem,
            "refused": problem and form["text"].data,
        }
        return render(request, "portraits/_notes.html", context)
    if problem:
        messages.error(request, problem)
    back = request.POST.get("next", "")
    if back.startswith("/") and url_has_allowed_host_and_scheme(back, allowed_hosts=None):
        return redirect(back)
    return redirect("portraits:attention", enrolment.course_id)
