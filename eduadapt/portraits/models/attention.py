from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils.translation import gettext_lazy as _

from eduadapt.accounts.models import User
from eduadapt.courses.models import Course, Enrolment
from eduadapt.portraits.grouping.signs import RECENT

LONGEST_NOTE = 500


def _threshold(default: int, most: int) -> "models.PositiveSmallIntegerField[int, int]":
    return models.PositiveSmallIntegerField(default=default, validators=[MinValueValidator(1), MaxValueValidator(most)])


class AttentionRules(models.Model):
    """Each rule is a switch, and a threshold for the field of Signs with the same name. No row means the defaults."""

    course = models.OneToOneField(Course, primary_key=True, on_delete=models.CASCADE, related_name="attention_rules")
    missed_is_on = models.BooleanField(_("Missed homework"), default=True)
    missed = _threshold(2, most=RECENT)
    lowest_is_on = models.BooleanField(_("Lowest band"), default=True)
    lowest = _threshold(2, most=RECENT)
    fall_is_on = models.BooleanField(_("Falling scores"), default=True)
    fall = _threshold(20, most=100)
    idle_is_on = models.BooleanField(_("Inactive"), default=True)
    idle = _threshold(7, most=365)

    class Meta:
        verbose_name_plural = "attention rules"

    def __str__(self) -> str:
        return str(self.course)


class Signs(models.Model):
    """What the rules look at in one student. The worker writes it, and knows no threshold, so edits show at once."""

    enrolment = models.OneToOneField(Enrolment, primary_key=True, on_delete=models.CASCADE, related_name="signs")
    missed = models.PositiveSmallIntegerField(default=0, help_text="Among their recent homeworks.")
    lowest = models.PositiveSmallIntegerField(default=0, help_text="Among their recent results with a band.")
    fall = models.SmallIntegerField(default=0, help_text="In points out of 100, allowing for hard quizzes.")
    idle = models.PositiveIntegerField(default=0, help_text="Days since most classmates did work that they have not.")
    figures = models.JSONField(default=dict, help_text="What else the reasons quote.")
    cluster = models.PositiveSmallIntegerField(null=True, blank=True, help_text="0 is the largest.")
    is_cluster_real = models.BooleanField(default=False, help_text="Otherwise it is only a convenient division.")

    class Meta:
        verbose_name_plural = "signs"

    def __str__(self) -> str:
        return str(self.enrolment)


class Note(models.Model):
    """What a teacher did about a student. Only the course's teachers see it."""

    enrolment = models.ForeignKey(Enrolment, on_delete=models.CASCADE, related_name="notes")
    author = models.ForeignKey(User, null=True, blank=True, on_delete=models.SET_NULL, related_name="+")
    text = models.CharField(max_length=LONGEST_NOTE)
    written_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["written_at", "pk"]

    def __str__(self) -> str:
        return self.text
