"""Reading that a teacher assigns, and the files that background corpora come from."""

from django.db import models

from eduadapt.courses.models import Activity
from feedback.models.learning import BackgroundCorpus
from feedback.models.library import Document

READING_LIST = "reading"


class ReadingList(models.Model):
    """A student has finished it once they have rated all its texts, and no later change takes that back."""

    activity = models.OneToOneField(Activity, primary_key=True, on_delete=models.CASCADE, related_name="reading_list")

    def __str__(self) -> str:
        return self.activity.title

    def get_absolute_url(self) -> str:
        return self.activity.link


class ListedText(models.Model):
    reading_list = models.ForeignKey(ReadingList, on_delete=models.CASCADE, related_name="texts")
    document = models.ForeignKey(Document, on_delete=models.CASCADE, related_name="listings")

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["reading_list", "document"], name="one_listing_per_text")]

    def __str__(self) -> str:
        return f"Listed text {self.pk}"


class CorpusFile(models.Model):
    """The file itself is kept only until the worker has read it."""

    corpus = models.OneToOneField(BackgroundCorpus, primary_key=True, on_delete=models.CASCADE, related_name="file")
    digest = models.CharField(max_length=64)
    is_read = models.BooleanField(default=False)
    left_out = models.JSONField(default=list, blank=True, help_text="The name and problem of each part with no text.")

    def __str__(self) -> str:
        return f"File {self.pk}"

    @property
    def path(self) -> str:
        return f"background/{self.pk}"
