from django.db import models

from eduadapt.courses.models import Course


class Media(models.Model):
    """Says that a course holds a picture or recording. Courses that hold the same content share one stored file."""

    course = models.ForeignKey(Course, on_delete=models.CASCADE, related_name="+")
    name = models.CharField(max_length=40, db_index=True, help_text="Made from its content.")
    size = models.PositiveIntegerField()
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        verbose_name_plural = "media"
        constraints = [models.UniqueConstraint(fields=["course", "name"], name="one_media_per_name")]

    def __str__(self) -> str:
        return self.name

    @property
    def path(self) -> str:
        """Its place in the default storage."""
        return f"questions/{self.name}"
