from django.contrib import admin

from eduadapt.admin_base import HistoryAdmin
from sequences.models import Item, Questionnaire, Reply, Scale, Tally, Trait, TraitValue


@admin.register(Questionnaire)
class QuestionnaireAdmin(HistoryAdmin):
    list_display = ["activity", "is_anonymous", "is_closed"]
    search_fields = ["activity__title"]


@admin.register(Scale)
class ScaleAdmin(HistoryAdmin):
    list_display = ["name", "questionnaire"]
    search_fields = ["name"]


@admin.register(Item)
class ItemAdmin(HistoryAdmin):
    list_display = ["text", "kind", "questionnaire", "is_retired"]
    search_fields = ["text"]


@admin.register(Reply)
class ReplyAdmin(HistoryAdmin):
    list_display = ["learner", "questionnaire", "finished_at"]
    search_fields = ["learner__name", "questionnaire__activity__title"]


@admin.register(Tally)
class TallyAdmin(HistoryAdmin):
    """Never shows the counts: watching them change would give each student's answers away."""

    list_display = ["questionnaire", "people"]
    fields = ["questionnaire", "people"]
    search_fields = ["questionnaire__activity__title"]


@admin.register(Trait)
class TraitAdmin(HistoryAdmin):
    list_display = ["name", "course", "is_sensitive"]
    search_fields = ["name", "course__title"]


@admin.register(TraitValue)
class TraitValueAdmin(HistoryAdmin):
    list_display = ["learner", "trait", "level", "known_at"]
    search_fields = ["learner__name", "trait__name"]
