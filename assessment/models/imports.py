import uuid

from django.db import models

from assessment.models.quizzes import Quiz
from eduadapt.accounts.models import User
from eduadapt.courses.models import Course


class QuestionImport(models.Model):
    """A file of questions, from its preview on. None of them is in the bank until it is published."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    course = models.ForeignKey(Course, on_delete=models.CASCADE, related_name="question_imports")
    quiz = models.ForeignKey(Quiz, null=True, blank=True, on_delete=models.SET_NULL, related_name="+")
    user = models.ForeignKey(User, null=True, on_delete=models.SET_NULL, related_name="+")
    filename = models.CharField(max_length=255)
    holding = models.ForeignKey(
        Course,
        null=True,
        blank=True,
        on_delete=models.SET_NULL,
        related_name="+",
        help_text="A course without teachers, which holds the questions while they are being written.",
    )
    added = models.JSONField(default=dict, blank=True, help_text="The fingerprint that each question arrived with.")
    created_at = models.DateTimeField(auto_now_add=True)
    confirmed_at = models.DateTimeField(null=True, blank=True)
    published_at = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return self.filename

    @property
    def live_quiz(self) -> Quiz | None:
        """While its quiz is deleted, an import fills only the bank."""
        return self.quiz if self.quiz and self.quiz.activity.course_id == self.course_id else None

    @property
    def path(self) -> str:
        """Where, in the default storage, its questions wait once they have been read."""
        return f"imports/{self.pk}.zip"
