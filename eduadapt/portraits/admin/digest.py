from django.contrib import admin

from eduadapt.admin_base import HistoryAdmin
from eduadapt.portraits.models import Digest, KnownRisk


@admin.register(Digest)
class DigestAdmin(HistoryAdmin):
    list_display = ["user", "due_on"]
    search_fields = ["user__username", "user__name"]


@admin.register(KnownRisk)
class KnownRiskAdmin(HistoryAdmin):
    list_display = ["enrolment", "digest", "told_on"]
    list_select_related = ["enrolment__learner", "enrolment__course", "digest__user"]
    search_fields = ["digest__user__username"]
