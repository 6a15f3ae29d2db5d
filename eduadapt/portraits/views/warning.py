"""A teacher sets up pass prediction, judges the model, and sees who is at risk."""

from typing import Any
from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from eduadapt.courses.models import Course
from eduadapt.courses.queries.access import course_for_teacher
from eduadapt.jobs.queries import latest_job
from eduadapt.portraits.forms.warning import ForecastForm
from eduadapt.portraits.models import Forecast
from eduadapt.portraits.queries.forecasts import PREDICT, Offer, forecast_of, model_of
from eduadapt.portraits.queries.model_page import report_context
from eduadapt.portraits.queries.risk import risk_context, risk_rows
from eduadapt.portraits.services.predicting import set_forecast
from eduadapt.portraits.services.refreshing import keep_fresh
from eduadapt.portraits.views.reports import page_or_file


def model_page(request: HttpRequest, course_id: UUID) -> HttpResponse:
    course = course_for_teacher(request.user, course_id)
    forecast = forecast_of(course)
    if forecast is None or "table" in request.GET:
        return set_up(request, course_id)
    keep_fresh(course)
    model = model_of(course)
    context = {"forecast": forecast, "model": model, "job": latest_job(PREDICT, str(course.pk))}
    return _render(request, course, "model", context | (report_context(model) if model else {}))


def set_up(request: HttpRequest, course_id: UUID) -> HttpResponse:
    course = course_for_teacher(request.user, course_id)
    forecast = forecast_of(course)
    form = ForecastForm(request.POST or None, Offer(request.user, course), forecast, request.GET.get("table", ""))
    if form.is_valid():
        set_forecast(course, **form.choices())
        return redirect("portraits:model", course.pk)
    return _render(request, course, "set_up", {"form": form, "forecast": forecast})


@require_POST
def stop(request: HttpRequest, course_id: UUID) -> HttpResponse:
    course = course_for_teacher(request.user, course_id)
    Forecast.objects.filter(course=course).delete()
    messages.success(request, _("The model and its predictions are deleted."))
    return redirect("portraits:model", course.pk)


def risks(request: HttpRequest, course_id: UUID) -> HttpResponse:
    course = course_for_teacher(request.user, course_id)
    return page_or_file(
        request,
        course,
        "warning/risks",
        lambda: {_("Risk list"): risk_rows(course, request.GET)},
        part="model",
        **risk_context(course, request.GET, in_full=True),
    )


def _render(request: HttpRequest, course: Course, page: str, context: dict[str, Any]) -> HttpResponse:
    frame = {"course": course, "tab": "portraits", "part": "model"}
    return render(request, f"portraits/warning/{page}.html", frame | context)
