"""A course's topics and its groups: two lists of named things, which are added, renamed and deleted alike."""

from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from eduadapt.courses.forms.courses import GroupForm, NamedForm, TopicForm
from eduadapt.courses.models import Group, Topic
from eduadapt.courses.queries.access import course_for_teacher
from eduadapt.courses.queries.students import groups_with_sizes


@dataclass(frozen=True)
class NamedList:
    model: type[Group] | type[Topic]
    form: type[NamedForm]
    noun: str  # names its routes and templates
    tab: str


TOPICS = NamedList(Topic, TopicForm, "topic", "topics")
GROUPS = NamedList(Group, GroupForm, "group", "students")


def index(request: HttpRequest, course_id: UUID, kind: NamedList) -> HttpResponse:
    course = course_for_teacher(request.user, course_id)
    form = kind.form(request.POST or None, instance=kind.model(course=course))
    if form.is_valid():
        messages.success(request, _("“%(name)s” is added.") % {"name": form.save()})
        return redirect(f"courses:{kind.noun}s", course.pk)
    items: Any = groups_with_sizes(course) if kind is GROUPS else course.topics.all()
    context = {"course": course, "tab": kind.tab, "form": form, "items": items}
    return render(request, f"courses/{kind.noun}s.html", context)


def edit(request: HttpRequest, course_id: UUID, item_id: int, kind: NamedList) -> HttpResponse:
    course = course_for_teacher(request.user, course_id)
    item = get_object_or_404(kind.model, course=course, pk=item_id)
    name = str(item)
    form = kind.form(request.POST or None, instance=item)
    if "delete" in request.POST:
        item.delete()
        messages.success(request, _("“%(name)s” is deleted.") % {"name": name})
    elif form.is_valid():
        messages.success(request, _("“%(name)s” is saved.") % {"name": form.save()})
    else:
        context = {"course": course, "tab": kind.tab, "form": form, "name": name}
        return render(request, f"courses/{kind.noun}.html", context)
    return redirect(f"courses:{kind.noun}s", course.pk)
