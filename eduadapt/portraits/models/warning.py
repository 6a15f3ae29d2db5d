"""What a course predicts, the model that the worker learnt for it, and each student's risk."""

from functools import cached_property
from typing import ClassVar

from django.db import models
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from eduadapt.accounts.models import Learner
from eduadapt.courses.models import Activity, Course
from eduadapt.portraits.models.tables import ImportedRow, ImportedTable

# Chances of passing.
AT_RISK_UNDER = 0.5
BORDERLINE_UNDER = 0.75


class LiveForecasts(models.Manager["Forecast"]):
    """Without those of a deleted course, or about a deleted quiz."""

    def get_queryset(self) -> models.QuerySet["Forecast"]:
        # Subqueries, since locking a row locks all that is joined to it.
        deleted = Course.with_deleted.exclude(deleted_at=None)
        return (
            super()
            .get_queryset()
            .exclude(course__in=deleted)
            .exclude(quiz__in=Activity.objects.filter(course__in=deleted))
        )


class Forecast(models.Model):
    """A teacher's choices. The outcome is a band of `quiz` or, with no quiz, the imported column named `column`."""

    course = models.OneToOneField(Course, on_delete=models.CASCADE, related_name="forecast")
    quiz = models.ForeignKey(Activity, null=True, blank=True, on_delete=models.CASCADE, related_name="+")
    band = models.CharField(max_length=60, blank=True, help_text="The lowest band that passes.")
    band_number = models.PositiveSmallIntegerField(default=1, help_text="For a course where no band has that name.")
    column = models.CharField(max_length=150, blank=True)
    pass_mark = models.FloatField(null=True, blank=True)
    passing_values = models.JSONField(default=list, blank=True, help_text="With none and no mark: yes, pass or 1.")
    failing_values = models.JSONField(default=list, blank=True)
    past_courses = models.ManyToManyField(Course, blank=True, related_name="+")
    histories = models.ManyToManyField(ImportedTable, blank=True, related_name="+")
    method = models.CharField(max_length=10, default="ensemble")
    options = models.JSONField(default=dict, blank=True)
    uses_sensitive = models.BooleanField(default=False)
    changed_at = models.DateTimeField(auto_now=True)

    objects: ClassVar[LiveForecasts] = LiveForecasts()
    with_deleted: ClassVar[models.Manager["Forecast"]] = models.Manager()

    def __str__(self) -> str:
        """The outcome, in words."""
        if self.quiz:
            return gettext("“%(band)s” or better in %(quiz)s") % {"band": self.band, "quiz": self.quiz}
        if self.pass_mark is not None:
            return gettext("%(mark)g or more in “%(column)s”") % {"mark": self.pass_mark, "column": self.column}
        if self.passing_values:
            values = ", ".join(self.passing_values)
            return gettext("%(values)s in “%(column)s”") % {"values": values, "column": self.column}
        return gettext("a pass in the column “%(column)s”") % {"column": self.column}


class PassModel(models.Model):
    """The worker's latest answer to a forecast: a model with its report, or else a `problem`."""

    forecast = models.OneToOneField(Forecast, on_delete=models.CASCADE, related_name="model")
    digest = models.CharField(max_length=64, blank=True, help_text="Of all that it was trained from.")
    problem = models.TextField(blank=True)
    is_trial = models.BooleanField(default=False, help_text="It ranks past students, for want of facts on this class.")
    summary = models.JSONField(default=dict, help_text="What it learnt from, what was left out, and errors by group.")
    report = models.JSONField(null=True, blank=True)
    predictor = models.JSONField(null=True, blank=True)
    held_out = models.JSONField(default=list, blank=True)
    trained_at = models.DateTimeField(null=True, blank=True)
    predicted_at = models.DateTimeField()
    outcome_began_at = models.DateTimeField(null=True, blank=True, help_text="In this class. No later fact is used.")

    def __str__(self) -> str:
        return str(self.forecast.course)


class Risk(models.Model):
    """A student of the class or, in a trial, a row of imported history. Only a model that beats chance has any."""

    class Band(models.TextChoices):
        AT_RISK = "at-risk", _("At risk")
        BORDERLINE = "borderline", _("Borderline")
        ON_TRACK = "on-track", _("On track")
        UNKNOWN = "unknown", _("Nothing known yet")
        DECIDED = "decided", _("Outcome known")

    model = models.ForeignKey(PassModel, on_delete=models.CASCADE, related_name="risks")
    learner = models.ForeignKey(Learner, null=True, blank=True, on_delete=models.CASCADE, related_name="risks")
    past_student = models.ForeignKey(ImportedRow, null=True, blank=True, on_delete=models.CASCADE, related_name="+")
    chance = models.FloatField(null=True, blank=True, help_text="Of passing.")
    band = models.CharField(max_length=10, choices=Band)
    reasons = models.JSONField(default=list, blank=True)
    passed = models.BooleanField(null=True, blank=True, help_text="What really happened, once that is known.")
    trail = models.JSONField(default=list, blank=True, help_text="When they came into risk or left it, oldest first.")
    is_new = models.BooleanField(default=False)

    def __str__(self) -> str:
        return str(self.learner or self.past_student)

    @property
    def needs_reasons(self) -> bool:
        return self.band in (self.Band.AT_RISK, self.Band.BORDERLINE)

    @cached_property
    def percent(self) -> int | None:
        """Rounded down, so that it agrees with the band. An estimate is never certain, so never 0 or 100."""
        return None if self.chance is None else min(max(int(100 * self.chance), 1), 99)
