import uuid

from django.db import models

from eduadapt.accounts.models import Learner
from eduadapt.courses.models import Course, StagedFile
from eduadapt.portraits.facts import Kind
from eduadapt.tables import heading_key

BEFORE_THE_START = 0
AT_THE_END = 999


class ImportedTable(models.Model):
    """Facts from a file, about this class or about past students. They count only once it is published."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    course = models.ForeignKey(Course, on_delete=models.CASCADE, related_name="imported_tables")
    name = models.CharField(max_length=255)
    is_history = models.BooleanField(default=False)
    students = models.PositiveIntegerField(default=0)
    digest = models.CharField(max_length=64, blank=True, help_text="The same for two files that say the same.")
    file = models.ForeignKey(StagedFile, null=True, blank=True, on_delete=models.SET_NULL, related_name="+")
    choices = models.JSONField(default=dict, blank=True, help_text="Which rows the worker is to take.")
    refusal = models.TextField(blank=True, help_text="Why the worker stored nothing.")
    created_at = models.DateTimeField(auto_now_add=True)
    published_at = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return self.name


class ImportedColumn(models.Model):
    """A column of this class has `known_at`, and one of past students has `known_week`."""

    table = models.ForeignKey(ImportedTable, on_delete=models.CASCADE, related_name="columns")
    position = models.PositiveSmallIntegerField(help_text="Its place among a row's values.")
    name = models.CharField(max_length=150)
    is_number = models.BooleanField(default=True)
    out_of = models.FloatField(null=True, blank=True)
    is_sensitive = models.BooleanField(default=False)
    is_shown_to_students = models.BooleanField(default=False)
    known_at = models.DateTimeField(null=True, blank=True)
    known_week = models.PositiveSmallIntegerField(
        null=True, blank=True, help_text=f"{BEFORE_THE_START} is before the term, and {AT_THE_END} is its end."
    )

    class Meta:
        ordering = ["position"]
        constraints = [models.UniqueConstraint(fields=["table", "position"], name="one_column_per_position")]

    def __str__(self) -> str:
        return self.name

    @property
    def kind(self) -> Kind:
        return Kind.TALLY if self.out_of else Kind.NUMBER if self.is_number else Kind.CATEGORY

    @property
    def key(self) -> str:
        """Its measure's key. The kind is part of it, so that 22 points are never set against 92%."""
        return f"imported:{self.kind}:{column_key(self.name)}"


def column_key(name: str) -> str:
    """Equal whatever the case, spacing and punctuation, except that "Lab" is not "Lab %"."""
    return heading_key(name.replace("%", "percent"))


class ImportedRow(models.Model):
    """One student's values: numbers, text, and None for what is unknown. A past student has only a label."""

    table = models.ForeignKey(ImportedTable, on_delete=models.CASCADE, related_name="rows")
    learner = models.ForeignKey(Learner, null=True, blank=True, on_delete=models.CASCADE, related_name="imported_rows")
    label = models.CharField(max_length=150, blank=True)
    values = models.JSONField()

    def __str__(self) -> str:
        return self.label or str(self.learner)
