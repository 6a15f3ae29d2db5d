import uuid

from django.db import models

from assessment.models.quizzes import Quiz
from eduadapt.accounts.models import User


class Upload(models.Model):
    """A table of results. Its attempts count only once it is published."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    quiz = models.ForeignKey(Quiz, on_delete=models.CASCADE, related_name="uploads")
    filename = models.CharField(max_length=255)
    students = models.PositiveIntegerField()
    user = models.ForeignKey(User, null=True, on_delete=models.SET_NULL, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    published_at = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return self.filename
