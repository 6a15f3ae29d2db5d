from django.contrib import admin

from eduadapt.admin_base import HistoryAdmin
from eduadapt.jobs.admin import FittedAdmin
from eduadapt.portraits.models import Forecast, PassModel, Risk
from eduadapt.portraits.queries.forecasts import PREDICT


@admin.register(Forecast)
class ForecastAdmin(HistoryAdmin):
    list_display = ["course", "__str__", "method", "uses_sensitive"]
    list_select_related = ["course", "quiz"]
    search_fields = ["course__title"]


@admin.register(PassModel)
class PassModelAdmin(FittedAdmin):
    job_kind, subject_field = PREDICT, "forecast__course"
    list_display = ["__str__", "trained_at", "predicted_at"]
    list_select_related = ["forecast__course"]
    search_fields = ["forecast__course__title"]
    exclude = ["predictor", "held_out"]


@admin.register(Risk)
class RiskAdmin(HistoryAdmin):
    list_display = ["__str__", "band", "chance"]
    list_select_related = ["learner", "past_student"]
    search_fields = ["learner__name", "past_student__label"]
