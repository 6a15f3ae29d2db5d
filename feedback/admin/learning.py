from django.contrib import admin

from eduadapt.admin_base import HistoryAdmin
from eduadapt.jobs.admin import FittedAdmin
from feedback import models
from feedback.queries.learnt import TRAIN_TOPICS


@admin.register(models.TopicSet)
class TopicSetAdmin(FittedAdmin):
    job_kind, subject_field = TRAIN_TOPICS, "library"
    list_display = ["library", "language", "trained_on", "trained_at"]
    list_select_related = ["library__course", "library__owner"]
    search_fields = ["library__course__title", "library__owner__name"]


@admin.register(models.TopicWords, models.Placement, models.Difficulty, models.Accuracy, models.LearnerNetwork)
class LearntAdmin(HistoryAdmin):
    list_display = ["__str__", "topic_set"]
    search_fields = ["topic_set__library__course__title"]


@admin.register(models.BackgroundCorpus)
class BackgroundCorpusAdmin(HistoryAdmin):
    list_display = ["name", "language", "is_published", "added_at"]
    search_fields = ["name"]


@admin.register(models.BackgroundText)
class BackgroundTextAdmin(HistoryAdmin):
    list_display = ["__str__", "corpus"]
    search_fields = ["corpus__name"]


@admin.register(models.Interests, models.LinkList)
class ReaderAdmin(HistoryAdmin):
    list_display = ["__str__", "user"]
    search_fields = ["user__name"]


@admin.register(models.Link)
class LinkAdmin(HistoryAdmin):
    list_display = ["title", "problem"]
    search_fields = ["title"]
