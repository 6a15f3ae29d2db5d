"""Files and links on their way into a library."""

from uuid import uuid4

from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from eduadapt.accounts.models import Learner, User
from feedback.models.library import Document, Library


class Batch(models.Model):
    """What one person added at one time. Only they see it."""

    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    library = models.ForeignKey(Library, on_delete=models.CASCADE, related_name="batches")
    user = models.ForeignKey(User, on_delete=models.CASCADE, related_name="+")
    shared_by = models.ForeignKey(Learner, null=True, blank=True, on_delete=models.CASCADE, related_name="+")
    tags = models.JSONField(default=list, blank=True)
    files = models.JSONField(default=list, blank=True, help_text="The name and stored path of each unread file.")
    stars = models.PositiveSmallIntegerField(null=True, blank=True, help_text="A rating that waits for its page.")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        verbose_name_plural = "batches"

    def __str__(self) -> str:
        return f"Batch {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("feedback:batch", args=[self.pk])


class BatchItem(models.Model):
    """What became of one file, line or link. Items are in the order in which they were given."""

    class State(models.TextChoices):
        WAITING = "waiting", _("Waiting")
        ADDED = "added", _("Added")
        DUPLICATE = "duplicate", _("Already here")
        FAILED = "failed", _("Not added")

    batch = models.ForeignKey(Batch, on_delete=models.CASCADE, related_name="items")
    name = models.TextField()
    address = models.TextField(blank=True)
    tags = models.JSONField(default=list, blank=True)
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    problem = models.CharField(max_length=30, blank=True, help_text="A `feedback.texts.problems.Problem`.")
    document = models.ForeignKey(Document, null=True, blank=True, on_delete=models.SET_NULL, related_name="batch_items")

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"Item {self.pk}"
