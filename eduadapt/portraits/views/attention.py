"""This week: who needs attention."""

from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from eduadapt.courses.queries.access import course_for_teacher


def this_week(request: HttpRequest, course_id: UUID) -> HttpResponse:
    course = course_for_teacher(request.user, course_id)
    return render(request, "portraits/base.html", {"course": course, "tab": "portraits", "part": "attention"})
