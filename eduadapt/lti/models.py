"""What joins django-lti's records of a platform to ours."""

import uuid

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from lti_tool.models import LtiContext, LtiRegistration

from eduadapt.accounts.models import Learner, User
from eduadapt.courses.models import Activity, Course


class Launch(models.Model):
    """A launch that the platform's signature has proved. The row outlasts its state, so no nonce is taken twice."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    nonce = models.CharField(max_length=64, unique=True)
    context = models.ForeignKey(LtiContext, on_delete=models.CASCADE, related_name="+")
    sub = models.CharField(max_length=255, help_text="The platform's id for the person.")
    claims = models.JSONField(null=True, blank=True, help_text="Dropped once the person has arrived.")
    user = models.ForeignKey(User, null=True, blank=True, on_delete=models.CASCADE, related_name="+")
    frame = models.CharField(max_length=64, blank=True, db_index=True, help_text="The frame that opened its window.")
    reply = models.JSONField(null=True, blank=True, help_text="A teacher's choice of work, for that frame to deliver.")
    at = models.DateTimeField(default=timezone.now, db_index=True)

    class Meta:
        verbose_name_plural = "launches"

    def __str__(self) -> str:
        return f"Launch at {self.at:%Y-%m-%d %H:%M}"


class CourseLink(models.Model):
    """A platform's course is one course here. Several may share it, as sections do."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    context = models.OneToOneField(LtiContext, on_delete=models.CASCADE, related_name="link")
    course = models.ForeignKey(Course, on_delete=models.CASCADE, related_name="platform_links")
    linked_by = models.ForeignKey(User, null=True, blank=True, on_delete=models.SET_NULL, related_name="+")
    # django-lti's own fields for these hold only 200 characters.
    roster_url = models.TextField(blank=True)
    columns_url = models.TextField(blank=True)
    used_on = models.DateField(default=timezone.localdate, help_text="The day of the latest launch.")
    synced_at = models.DateTimeField(null=True, blank=True)
    roster_problem = models.TextField(blank=True)

    def __str__(self) -> str:
        return str(self.context)

    @property
    def platform(self) -> LtiRegistration:
        return self.context.deployment.registration


class Column(models.Model):
    """Where an activity's grades go in the platform's gradebook: a line item, in LTI's words."""

    class Sends(models.TextChoices):
        EXACT = "exact", _("Exact marks only")
        ESTIMATES = "estimates", _("Exact marks and estimates")
        NOTHING = "nothing", _("Nothing")

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    link = models.ForeignKey(CourseLink, on_delete=models.CASCADE, related_name="columns")
    activity = models.ForeignKey(Activity, on_delete=models.CASCADE, related_name="platform_columns")
    url = models.TextField(blank=True, help_text="Empty from the teacher's choice until the platform has told us.")
    sends = models.CharField(max_length=10, choices=Sends, default=Sends.EXACT)
    problem = models.TextField(blank=True, help_text="Why the last try stopped.")
    failing_since = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return f"{self.activity} in {self.link}"


class Grade(models.Model):
    """The last thing that we told the platform about a student's work, or tried to."""

    class State(models.TextChoices):
        UNSURE = "unsure", _("May not have arrived")
        SENT = "sent", _("Arrived")
        REFUSED = "refused", _("Refused")

    class Tells(models.TextChoices):
        MARK = "mark", _("A mark")
        ESTIMATE_HELD = "held", _("No mark, since there is only an estimate")
        NO_MARK = "none", _("No mark")

    column = models.ForeignKey(Column, on_delete=models.CASCADE, related_name="grades")
    learner = models.ForeignKey(Learner, on_delete=models.CASCADE, related_name="+")
    score = models.JSONField()
    tells = models.CharField(max_length=4, choices=Tells, default=Tells.MARK)
    state = models.CharField(max_length=10, choices=State, default=State.UNSURE)
    problem = models.TextField(blank=True)
    tried_at = models.DateTimeField(default=timezone.now)
    submitted_at = models.CharField(max_length=40, blank=True, help_text="The hand-in that the platform knows of.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["column", "learner"], name="one_grade_per_learner")]
        indexes = [models.Index(fields=["column", "state", "tells"], name="grades_by_state")]

    def __str__(self) -> str:
        return f"{self.learner}: {self.column.activity}"
