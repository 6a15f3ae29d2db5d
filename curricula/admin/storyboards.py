from django.contrib import admin

from curricula.models import Storyboard, StoryboardVersion, Walk
from eduadapt.admin_base import HistoryAdmin


@admin.register(Storyboard)
class StoryboardAdmin(HistoryAdmin):
    list_select_related = ["activity"]
    search_fields = ["activity__title"]


@admin.register(StoryboardVersion)
class StoryboardVersionAdmin(HistoryAdmin):
    list_select_related = ["storyboard__activity"]
    search_fields = ["storyboard__activity__title"]


@admin.register(Walk)
class WalkAdmin(HistoryAdmin):
    list_display = ["learner", "version", "started_at", "finished_at"]
    list_select_related = ["learner", "version__storyboard__activity"]
    search_fields = ["learner__name", "version__storyboard__activity__title"]
