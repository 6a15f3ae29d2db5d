"""A teacher's join codes."""

from uuid import UUID

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _

from eduadapt.courses.forms.students import GroupChoiceForm
from eduadapt.courses.queries.access import course_for_teacher
from eduadapt.courses.services import joining
from eduadapt.drawing import qr_code
from eduadapt.serving.addresses import shareable_url


def index(request: HttpRequest, course_id: UUID) -> HttpResponse:
    course = course_for_teacher(request.user, course_id)
    if request.method == "POST":
        form = GroupChoiceForm(request.POST, course=course)
        if not form.is_valid():
            raise Http404
        if "close" in request.POST:
            joining.close_code(course, form.cleaned_data["group"])
            messages.success(request, _("The code is closed. Students who have joined stay in the course."))
            return redirect("courses:join_codes", course.pk)
        code = joining.open_code(course, form.cleaned_data["group"], renew="renew" in request.POST)
        return redirect("courses:join_code", course.pk, code.pk)
    codes = {code.group_id: code for code in course.join_codes.all()}
    rows = [(None, codes.get(None)), *((group, codes.get(group.pk)) for group in course.groups.all())]
    return render(request, "courses/join_codes.html", {"course": course, "tab": "students", "rows": rows})


def project(request: HttpRequest, course_id: UUID, code_id: int) -> HttpResponse:
    course = course_for_teacher(request.user, course_id)
    code = get_object_or_404(course.join_codes, pk=code_id)
    if not code.is_open:
        return redirect("courses:join_codes", course.pk)
    link = shareable_url(request, code.get_absolute_url())
    context = {
        "course": course,
        "code": code,
        "link": link,
        "code_page": shareable_url(request, reverse("courses:code")),
        "qr": qr_code(link, title=_("QR code that opens the link for joining")),
    }
    return render(request, "courses/join_code.html", context)
