import uuid

from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from eduadapt.accounts.models import Learner
from eduadapt.courses.models import Activity, AppendOnly, Group
from sequences.models.traits import Trait


class Study(models.Model):
    """Asks which order of some units works best, and for whom."""

    activity = models.OneToOneField(Activity, primary_key=True, on_delete=models.CASCADE, related_name="study")
    series = models.UUIDField(
        default=uuid.uuid4, db_index=True, help_text="Copies for other classes share it, and pool their results."
    )
    questionnaire = models.ForeignKey(Activity, null=True, blank=True, on_delete=models.SET_NULL, related_name="+")
    traits = models.ManyToManyField(Trait, blank=True, related_name="studies")
    pretest = models.ForeignKey(Activity, null=True, blank=True, on_delete=models.SET_NULL, related_name="+")
    posttest = models.ForeignKey(Activity, null=True, blank=True, on_delete=models.SET_NULL, related_name="+")
    has_measures = models.BooleanField(default=False, help_text="The teacher has chosen the tests and traits.")
    constraints = models.JSONField(default=list, blank=True, help_text="Pairs of units, the first before the second.")
    handed_out_at = models.DateTimeField(null=True, blank=True, help_text="From then on late joiners get one too.")

    class Meta:
        verbose_name_plural = "studies"

    def __str__(self) -> str:
        return self.activity.title

    def get_absolute_url(self) -> str:
        return reverse("sequences:study", args=[self.pk])


class Unit(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    study = models.ForeignKey(Study, on_delete=models.CASCADE, related_name="units")
    number = models.PositiveSmallIntegerField(help_text="Names it in orders, in every study of the series.")
    title = models.CharField(_("title"), max_length=100)
    text = models.TextField(_("text"), blank=True)

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["study", "number"], name="one_unit_per_number")]

    def __str__(self) -> str:
        return self.title


class UnitFile(models.Model):
    """A picture in a unit's text, or an attachment. Units that hold the same content share one stored file."""

    unit = models.ForeignKey(Unit, on_delete=models.CASCADE, related_name="files")
    name = models.CharField(max_length=40, help_text="Made from its content.")
    filename = models.CharField(max_length=255, blank=True, help_text="Empty for a picture in the text.")

    class Meta:
        ordering = ["filename"]
        constraints = [models.UniqueConstraint(fields=["unit", "name"], name="one_unit_file_per_name")]

    def __str__(self) -> str:
        return self.filename or self.name

    @property
    def path(self) -> str:
        """Its place in the default storage."""
        return f"units/{self.name}"


class Handout(models.Model):
    """One order of the units. Its code means the same order in every study of the series."""

    study = models.ForeignKey(Study, on_delete=models.CASCADE, related_name="handouts")
    number = models.PositiveSmallIntegerField()
    order = models.JSONField(help_text="The units' numbers.")

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["study", "number"], name="one_handout_per_number")]

    def __str__(self) -> str:
        return self.code

    @property
    def code(self) -> str:
        return f"C{self.number}"


class Allocation(AppendOnly):
    """The handout that a student was given, and with what chances. The latest counts."""

    class How(models.TextChoices):
        RANDOM = "random", _("At random")
        EXPLORING = "exploring", _("By the rule, exploring")
        RULE = "rule", _("By the rule")
        TEACHER = "teacher", _("By the teacher")

    study = models.ForeignKey(Study, on_delete=models.CASCADE, related_name="allocations")
    learner = models.ForeignKey(Learner, on_delete=models.CASCADE, related_name="allocations")
    group = models.ForeignKey(Group, null=True, blank=True, on_delete=models.SET_NULL, related_name="+")
    handout = models.ForeignKey(Handout, on_delete=models.RESTRICT, related_name="allocations")
    how = models.CharField(max_length=10, choices=How)
    chances = models.JSONField(default=dict, blank=True, help_text="By handout code; empty unless it was drawn.")
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"{self.learner}: {self.handout}"


class Completion(AppendOnly):
    unit = models.ForeignKey(Unit, on_delete=models.CASCADE, related_name="completions")
    learner = models.ForeignKey(Learner, on_delete=models.CASCADE, related_name="completions")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["unit", "learner"], name="one_completion_per_unit")]

    def __str__(self) -> str:
        return f"{self.learner}: {self.unit}"


class ImportedScore(AppendOnly):
    """A pretest or posttest that was taken elsewhere. The latest counts, and beats a quiz's result."""

    class Stage(models.TextChoices):
        PRETEST = "pretest", _("Pretest")
        POSTTEST = "posttest", _("Posttest")

    study = models.ForeignKey(Study, on_delete=models.CASCADE, related_name="scores")
    learner = models.ForeignKey(Learner, on_delete=models.CASCADE, related_name="study_scores")
    stage = models.CharField(max_length=10, choices=Stage)
    percent = models.FloatField()
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"{self.learner}: {self.get_stage_display()}"
