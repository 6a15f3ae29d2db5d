from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _


class Analysis(models.Model):
    """What the worker last found in all the studies of a series. It names no student."""

    series = models.UUIDField(primary_key=True)
    findings = models.JSONField()
    pool = models.JSONField(help_text="How many courses, classes and students went into it.")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        verbose_name_plural = "analyses"

    def __str__(self) -> str:
        return str(self.series)


class PublishedRule(models.Model):
    """Gives out the handouts of a series from now on. Students who already have one keep it."""

    class Method(models.TextChoices):
        EVIDENCE = "evidence", _("Evidence")
        GAIN_RATIO = "gain-ratio", _("Gain-ratio tree")

    series = models.UUIDField(primary_key=True)
    method = models.CharField(max_length=10, choices=Method)
    handouts = models.JSONField(help_text="The codes of the handouts that it may give.")
    explores = models.BooleanField(default=True)
    rule = models.JSONField()
    published_at = models.DateTimeField(default=timezone.now)
    updated_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"{self.get_method_display()}: {', '.join(self.handouts)}"
