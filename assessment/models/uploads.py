import uuid

from django.db import models

from assessment.models.quizzes import Quiz
from eduadapt.accounts.models import User
from eduadapt.courses.models import StagedFile


class Upload(models.Model):
    """A table of results. Its attempts count only once it is published."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    quiz = models.ForeignKey(Quiz, on_delete=models.CASCADE, related_name="uploads")
    filename = models.CharField(max_length=255)
    file = models.ForeignKey(StagedFile, null=True, blank=True, on_delete=models.SET_NULL, related_name="+")
    choices = models.JSONField(default=dict, blank=True, help_text="How the worker is to read the file.")
    rows = models.PositiveIntegerField(default=0)
    students = models.PositiveIntegerField(default=0)
    is_dated = models.BooleanField(default=False, help_text="The file said when each attempt was made.")
    user = models.ForeignKey(User, null=True, on_delete=models.SET_NULL, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    published_at = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return self.filename
