"""What a reader tells the suggestions, besides ratings."""

from uuid import uuid4

from django.db import models

from eduadapt.accounts.models import User
from feedback.models.library import Library


class Interests(models.Model):
    """Each interest is kept as the ids of documents that were typical of its topic, so it outlives the topics."""

    library = models.ForeignKey(Library, on_delete=models.CASCADE, related_name="+")
    user = models.ForeignKey(User, on_delete=models.CASCADE, related_name="+")
    examples = models.JSONField(default=list, blank=True, help_text="Empty for an interest in everything.")

    class Meta:
        verbose_name_plural = "interests"
        constraints = [models.UniqueConstraint(fields=["library", "user"], name="one_choice_of_interests")]

    def __str__(self) -> str:
        return f"Interests {self.pk}"


class LinkList(models.Model):
    """Links that one person wants sorted. They are in no library, feed no model, and are forgotten after a day."""

    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    library = models.ForeignKey(Library, on_delete=models.CASCADE, related_name="link_lists")
    user = models.ForeignKey(User, on_delete=models.CASCADE, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["library", "user"], name="one_list_of_links")]

    def __str__(self) -> str:
        return f"Links {self.pk}"


class Link(models.Model):
    """It waits to be fetched while it has neither a text nor a problem."""

    links = models.ForeignKey(LinkList, on_delete=models.CASCADE, related_name="links")
    address = models.TextField()
    title = models.TextField()
    problem = models.CharField(max_length=30, blank=True, help_text="A `feedback.texts.problems.Problem`.")
    placed_in = models.UUIDField(null=True, blank=True, help_text="The set of topics that its mixture is of.")
    readability = models.JSONField(default=list, blank=True)
    mixture = models.JSONField(default=list, blank=True)
    headings = models.JSONField(default=list, blank=True)
    text = models.TextField(blank=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"Link {self.pk}"
