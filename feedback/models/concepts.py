"""Imported ontologies, and their links to a library's topics and documents."""

from uuid import uuid4

from django.db import models
from django.urls import reverse
from django.utils import timezone

from feedback.models.learning import Arrays
from feedback.models.library import Library


class OntologyFile(models.Model):
    """An ontology or a glossary. It is kept as it came, to be read again if the library's language changes."""

    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    library = models.ForeignKey(Library, on_delete=models.CASCADE, related_name="ontology_files")
    name = models.CharField(max_length=255)
    fingerprint = models.CharField(max_length=64)
    is_published = models.BooleanField(default=False, help_text="Until then it is only previewed.")
    added_at = models.DateTimeField(default=timezone.now)
    language = models.CharField(max_length=8, blank=True, help_text="What it was read for. Empty until it is read.")
    concepts = models.PositiveIntegerField(default=0)
    preview = models.JSONField(default=dict, blank=True)
    content = models.JSONField(default=dict, blank=True, editable=False)
    source = models.BinaryField()

    class Meta:
        ordering = ["added_at"]
        constraints = [models.UniqueConstraint(fields=["library", "fingerprint"], name="one_ontology_per_file")]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("feedback:ontology", args=[self.pk])


class ConceptLinks(Arrays):
    """A `feedback.ontologies.links.Links`."""

    class Meta:
        verbose_name_plural = "concept links"
