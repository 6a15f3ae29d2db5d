"""What was submitted, what it earned, and each later change to that."""

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from assessment.models.attempts import Attempt
from assessment.models.questions import AnswerKey, Question
from assessment.models.quizzes import Quiz
from eduadapt.accounts.models import User
from eduadapt.courses.models import AppendOnly


class Response(AppendOnly):
    """What a student submitted. A question that was not asked has no response, and of several the latest counts."""

    class Status(models.TextChoices):
        ANSWERED = "answered", _("Answered")
        BLANK = "blank", _("Left blank")
        SKIPPED = "skipped", _("Skipped")

    attempt = models.ForeignKey(Attempt, on_delete=models.CASCADE, related_name="responses", db_index=False)
    position = models.PositiveIntegerField(help_text="How many responses came before it.")
    question = models.ForeignKey(Question, on_delete=models.RESTRICT, related_name="+")
    status = models.CharField(max_length=10, choices=Status)
    data = models.JSONField(null=True, blank=True)
    seconds = models.FloatField()
    submitted_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["attempt", "position"], name="one_response_per_position")]

    def __str__(self) -> str:
        return f"Response {self.position + 1}"


class Regrade(AppendOnly):
    """One correction to a quiz's marks."""

    quiz = models.ForeignKey(Quiz, on_delete=models.CASCADE, related_name="regrades")
    description = models.CharField(max_length=400)
    user = models.ForeignKey(User, null=True, on_delete=models.SET_NULL, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.description


class ResultChange(AppendOnly):
    regrade = models.ForeignKey(Regrade, on_delete=models.CASCADE, related_name="changes")
    attempt = models.ForeignKey(Attempt, on_delete=models.CASCADE, related_name="changes")
    old_score = models.FloatField()
    new_score = models.FloatField()
    old_out_of = models.FloatField()
    new_out_of = models.FloatField()
    old_band = models.CharField(max_length=60)
    new_band = models.CharField(max_length=60)
    is_exact = models.BooleanField()
    is_unsure = models.BooleanField()

    def __str__(self) -> str:
        return f"{self.old_score:g} to {self.new_score:g}"


class Mark(AppendOnly):
    """The points that a key or a teacher gave for a question of an attempt. The latest counts."""

    attempt = models.ForeignKey(Attempt, on_delete=models.CASCADE, related_name="marks")
    key = models.ForeignKey(AnswerKey, on_delete=models.RESTRICT, related_name="+")
    step = models.PositiveIntegerField(help_text="How many responses the attempt had by then.")
    points = models.FloatField()
    is_by_hand = models.BooleanField(default=False)
    criteria = models.JSONField(default=list, blank=True, help_text="The points for each line of the rubric.")
    comment = models.TextField(blank=True)
    user = models.ForeignKey(User, null=True, blank=True, on_delete=models.SET_NULL, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"{self.points:g} points"
