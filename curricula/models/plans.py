import hashlib
import json
import uuid

from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from curricula import rules
from curricula.models.transcripts import ProgrammeStudent
from eduadapt.accounts.models import User


class Plan(models.Model):
    """Only the terms to come: the past is the transcript's. Write only inside `services.plans.writing`."""

    class State(models.TextChoices):
        DRAFT = "draft", _("Draft")
        WAITING = "waiting", _("Waiting for review")
        APPROVED = "approved", _("Approved")
        LAPSED = "lapsed", _("Approval lapsed")
        RETURNED = "returned", _("Returned")

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    student = models.ForeignKey(ProgrammeStudent, on_delete=models.CASCADE, related_name="plans")
    name = models.CharField(_("name"), max_length=60)
    terms = models.JSONField(default=dict, blank=True, help_text="The term of each subject.")
    pins = models.JSONField(default=list, blank=True)
    unplaced = models.JSONField(default=list, blank=True, help_text="Subjects that were failed, or whose term passed.")
    earlier = models.JSONField(default=list, blank=True, help_text="The three fields above, before each late change.")
    version = models.PositiveIntegerField(default=0, help_text="Rises whenever they change.")

    state = models.CharField(max_length=10, choices=State, default=State.DRAFT)
    sent_at = models.DateTimeField(null=True, blank=True)
    approved_terms = models.JSONField(null=True, blank=True, help_text="What the adviser saw, less what is now taken.")

    problems = models.JSONField(default=list, blank=True, help_text="A key for each that the last check found.")
    basis = models.CharField(max_length=64, blank=True, help_text="A digest of the rules and record of that check.")
    facts = models.JSONField(default=list, blank=True, help_text="That record's lines, to tell which are new.")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["created_at"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("curricula:plan", args=[self.pk])

    @property
    def content(self) -> rules.Plan:
        return rules.Plan(dict(self.terms), frozenset(self.pins))

    @property
    def digest(self) -> str:
        """Names what an adviser is looking at. Pins and the plan's name are the student's own business."""
        return hashlib.sha256(json.dumps(self.terms, sort_keys=True).encode()).hexdigest()


class PlanNote(models.Model):
    """One entry in the conversation about a plan."""

    class Kind(models.TextChoices):
        COMMENT = "comment", _("Commented")
        SENT = "sent", _("Sent for review")
        WITHDRAWN = "withdrawn", _("Taken back")
        APPROVED = "approved", _("Approved")
        RETURNED = "returned", _("Returned")
        RECHECKED = "rechecked", _("Rechecked after a change of grades or rules")

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    plan = models.ForeignKey(Plan, on_delete=models.CASCADE, related_name="notes")
    author = models.ForeignKey(User, null=True, blank=True, on_delete=models.SET_NULL, related_name="+")
    kind = models.CharField(max_length=10, choices=Kind)
    text = models.TextField(blank=True)
    is_new_to_student = models.BooleanField(default=False)
    is_new_to_advisers = models.BooleanField(default=False)
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["at"]

    def __str__(self) -> str:
        return f"{self.plan}: {self.get_kind_display()}"
