import uuid

from django.db import models
from django.urls import reverse

from eduadapt.accounts.models import Learner
from eduadapt.courses.models import Activity
from eduadapt.courses.models.activities import AppendOnly

STORYBOARD = "storyboard"


class Storyboard(models.Model):
    """A course's storyboard shares its id with its activity. For any other owner see `queries.storyboard_owners`."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    activity = models.OneToOneField(Activity, null=True, blank=True, on_delete=models.CASCADE)
    content = models.JSONField(default=dict, help_text="The author's own layer, which may have faults.")

    def __str__(self) -> str:
        return str(self.activity or self.pk)

    def get_absolute_url(self) -> str:
        return reverse("curricula:storyboard", args=[self.pk])


class StoryboardVersion(AppendOnly):
    """A whole storyboard, with its generated part, at a moment when it had no faults."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    storyboard = models.ForeignKey(Storyboard, on_delete=models.CASCADE, related_name="versions")
    content = models.JSONField()
    digest = models.CharField(max_length=64)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"{self.storyboard}, {self.created_at:%Y-%m-%d %H:%M}"


class Walk(models.Model):
    """A student's way through one version. Steps are only ever added, and a student's latest walk is the open one."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    version = models.ForeignKey(StoryboardVersion, on_delete=models.CASCADE, related_name="walks")
    learner = models.ForeignKey(Learner, on_delete=models.CASCADE, related_name="walks")
    steps = models.JSONField(default=list, blank=True, help_text="The edges taken, each as graph/edge.")
    place = models.CharField(max_length=200, help_text="Where the steps lead, as graph/node.")
    started_at = models.DateTimeField(auto_now_add=True)
    finished_at = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return f"{self.learner}: {self.version}"
