import uuid
from typing import Any

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from eduadapt.accounts.models import Learner
from eduadapt.courses.models.courses import Course, Group, check_group


class AppendOnly(models.Model):
    """History: a row is written once, and a later row supersedes it."""

    class Meta:
        abstract = True

    def save(self, *args: Any, **kwargs: Any) -> None:
        if not self._state.adding:
            raise TypeError(f"A {self._meta.verbose_name} never changes. Add a new one.")
        super().save(*args, **kwargs)


class Activity(models.Model):
    """Anything that can be assigned. It is a draft while it has no assignment."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    course = models.ForeignKey(Course, on_delete=models.CASCADE, related_name="activities")
    kind = models.CharField(max_length=30)
    title = models.CharField(_("title"), max_length=150)
    link = models.CharField(max_length=200, help_text="Its page, for teachers and students alike.")
    obstacle = models.CharField(max_length=200, blank=True, help_text="Why it cannot be assigned yet.")
    lineage = models.UUIDField(default=uuid.uuid4, editable=False, help_text="Its copies in other courses share it.")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        verbose_name_plural = "activities"

    def __str__(self) -> str:
        return self.title


class Assignment(models.Model):
    """Gives an activity to a learner, to a group or, with neither, to the course. The narrowest sets the due date."""

    activity = models.ForeignKey(Activity, on_delete=models.CASCADE, related_name="assignments")
    group = models.ForeignKey(Group, null=True, blank=True, on_delete=models.CASCADE, related_name="assignments")
    learner = models.ForeignKey(Learner, null=True, blank=True, on_delete=models.CASCADE, related_name="assignments")
    due_at = models.DateTimeField(_("due"), null=True, blank=True)

    class Meta:
        constraints = [
            models.CheckConstraint(condition=models.Q(group=None) | models.Q(learner=None), name="group_or_learner"),
        ]

    def __str__(self) -> str:
        return f"{self.activity} for {self.learner or self.group or 'the course'}"

    def clean(self) -> None:
        if self.activity_id:
            check_group(self.group, self.activity.course_id)


class Result(AppendOnly):
    """What became known about a learner's activity, and when. The latest row counts."""

    class Status(models.TextChoices):
        DONE = "done", _("Done")
        LATE = "late", _("Late")
        MISSING = "missing", _("Missing")
        EXCUSED = "excused", _("Excused")
        REOPENED = "reopened", _("Open again")

    learner = models.ForeignKey(Learner, on_delete=models.CASCADE, related_name="results", db_index=False)
    activity = models.ForeignKey(Activity, on_delete=models.CASCADE, related_name="results", db_index=False)
    status = models.CharField(max_length=10, choices=Status, default=Status.DONE)
    score = models.FloatField(null=True, blank=True)
    out_of = models.FloatField(null=True, blank=True)
    band = models.CharField(max_length=60, blank=True)
    band_number = models.PositiveSmallIntegerField(null=True, blank=True, help_text="0 is the lowest band.")
    is_exact = models.BooleanField(default=True)
    confidence = models.FloatField(null=True, blank=True, help_text="The chance that an estimated band is right.")
    known_at = models.DateTimeField(default=timezone.now)

    class Meta:
        # These stand in for the foreign keys' own, and answer questions about a whole course without reading a row.
        indexes = [
            models.Index(
                fields=["activity", "learner", "known_at", "id", "status", "score", "out_of", "is_exact"],
                name="results_by_activity",
            ),
            models.Index(fields=["learner", "activity"], name="results_by_learner"),
        ]

    def __str__(self) -> str:
        return f"{self.learner}: {self.activity}"
