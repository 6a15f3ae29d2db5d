from django.db import models
from django.utils import timezone

from eduadapt.accounts.models import Learner
from eduadapt.courses.models import Activity, AppendOnly, Course

LONGEST_NAME = 80


class Trait(models.Model):
    """Something that sorts students into named levels. Across courses, traits and levels are matched by name."""

    course = models.ForeignKey(Course, on_delete=models.CASCADE, related_name="traits")
    name = models.CharField(max_length=LONGEST_NAME)
    levels = models.JSONField(default=list, help_text="Their names, in order.")
    is_sensitive = models.BooleanField(default=False, help_text="It feeds no model unless the teacher turns that on.")
    source = models.ForeignKey(
        Activity, null=True, blank=True, on_delete=models.SET_NULL, related_name="+", help_text="Its questionnaire."
    )

    class Meta:
        ordering = ["name"]
        constraints = [models.UniqueConstraint(fields=["course", "name"], name="one_trait_per_name")]

    def __str__(self) -> str:
        return self.name


class TraitValue(AppendOnly):
    """A learner's level, and when it became known. The latest counts, and an empty one takes the earlier back."""

    trait = models.ForeignKey(Trait, on_delete=models.CASCADE, related_name="values")
    learner = models.ForeignKey(Learner, on_delete=models.CASCADE, related_name="trait_values")
    level = models.CharField(max_length=LONGEST_NAME, blank=True)
    known_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"{self.trait}: {self.level}"
