"""What the worker last worked out from every app's facts, kept so that pages need not."""

from functools import cached_property

from django.db import models

from eduadapt.accounts.models import Learner
from eduadapt.courses.models import Course
from eduadapt.portraits.facts import Measure


class ClassPortrait(models.Model):
    """A refresh replaces this row and its portraits, so that they always belong together."""

    course = models.ForeignKey(Course, on_delete=models.CASCADE, related_name="portraits")
    is_for_students = models.BooleanField(default=False, help_text="It is made only of what they may see.")
    moment = models.DateTimeField()
    students = models.PositiveIntegerField()
    columns = models.JSONField(help_text="The measures, in the order of each portrait's lists.")
    figures = models.JSONField(help_text="For each measure, how the class is spread.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["course", "is_for_students"], name="one_portrait_per_audience")]

    def __str__(self) -> str:
        return f"{self.course} on {self.moment:%Y-%m-%d %H:%M}"

    @cached_property
    def measures(self) -> list[Measure]:
        return list(map(Measure.from_json, self.columns))


class Portrait(models.Model):
    whole_class = models.ForeignKey(ClassPortrait, on_delete=models.CASCADE, related_name="portraits")
    learner = models.ForeignKey(Learner, on_delete=models.CASCADE, related_name="portraits")
    cells = models.JSONField(help_text="For each measure its value; null where it is not known.")
    out_of = models.JSONField()
    estimated = models.JSONField(help_text="The places of the values that are estimates.")
    known_at = models.JSONField(help_text="When each value became known, in seconds since 1970.")

    def __str__(self) -> str:
        return str(self.learner)


class PastPortrait(models.Model):
    """A class as it stood at an earlier moment, kept for a day for comparisons. It names nobody."""

    course = models.ForeignKey(Course, on_delete=models.CASCADE, related_name="past_portraits")
    moment = models.DateTimeField()
    columns = models.JSONField()
    made_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"{self.course} on {self.moment:%Y-%m-%d %H:%M}"
