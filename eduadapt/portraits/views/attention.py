"""This week: who needs attention."""

from copy import copy
from uuid import UUID

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from eduadapt.courses.queries.access import course_for_teacher
from eduadapt.portraits.forms.attention import RulesForm
from eduadapt.portraits.queries.attention import attention_rows, needing_attention, note_rows, reasons_for, rules_of
from eduadapt.portraits.queries.risk import risk_context
from eduadapt.portraits.views.reports import page_or_file

PAGE_SIZE = 30


def this_week(request: HttpRequest, course_id: UUID) -> HttpResponse:
    course = course_for_teacher(request.user, course_id)
    rules = rules_of(course)
    # A copy, so that refused thresholds do not make the list.
    form = RulesForm(request.POST or None, instance=copy(rules))
    if form.is_valid():
        form.save()
        messages.success(request, _("The rules are saved."))
        return redirect(request.get_full_path())
    groups = list(course.groups.all())
    group = next((each for each in groups if str(each.pk) == request.GET.get("group")), None)
    listed = needing_attention(rules).prefetch_related("notes__author")
    if group:
        listed = listed.filter(group=group)
    page = Paginator(listed, PAGE_SIZE).get_page(request.GET.get("page"))
    return page_or_file(
        request,
        course,
        "attention",
        lambda: {_("Needs attention"): attention_rows(listed, rules), _("Notes"): note_rows(course, group)},
        part="attention",
        form=form,
        rules=rules,
        groups=groups,
        group=group,
        page=page,
        listed=[(each, reasons_for(each.signs, rules)) for each in page],
        stored=course.portraits.filter(is_for_students=False).values("moment", "students").first(),
        **risk_context(course, request.GET),
    )
