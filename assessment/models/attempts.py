import uuid

from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from assessment.models.questions import AnswerKey
from assessment.models.quizzes import Method, Quiz, QuizVersion, RoutingModel
from eduadapt.accounts.models import Learner, User
from eduadapt.courses.models import AppendOnly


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


class AttemptQuerySet(models.QuerySet["Attempt"]):
    def standing(self) -> "AttemptQuerySet":
        """Leave out the rows of unpublished uploads, and rows that a later upload corrected."""
        published = models.Q(upload=None) | models.Q(upload__published_at__isnull=False)
        return self.filter(published, replaced_by=None)


class Attempt(models.Model):
    """One sitting, or one uploaded row, pinned to a version of its quiz and to a model.

    Questions are named by their index in that version. `points`, `asked` and `blanks` repeat what the
    responses and marks say, so that routing, training and reports read one row.
    """

    class TakenAs(models.TextChoices):
        ADAPTIVE = "adaptive", _("Adaptive")
        PILOT = "pilot", _("Full test")
        CHOICE = "choice", _("Full test, by choice")
        UPLOADED = "uploaded", _("Uploaded")

    # Students who choose the full test are those who doubt their result, so they would bias a model.
    UNBIASED = (TakenAs.PILOT, TakenAs.UPLOADED)

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    quiz = models.ForeignKey(Quiz, on_delete=models.CASCADE, related_name="attempts")
    learner = models.ForeignKey(Learner, on_delete=models.CASCADE, related_name="attempts")
    version = models.ForeignKey(QuizVersion, on_delete=models.RESTRICT, related_name="attempts")
    model = models.ForeignKey(RoutingModel, null=True, blank=True, on_delete=models.RESTRICT, related_name="attempts")
    method = models.CharField(max_length=10, choices=Method, blank=True)
    taken_as = models.CharField(max_length=10, choices=TakenAs)
    upload = models.ForeignKey(Upload, null=True, blank=True, on_delete=models.CASCADE, related_name="attempts")
    replaced_by = models.ForeignKey(Upload, null=True, blank=True, on_delete=models.SET_NULL, related_name="replaced")

    points = models.JSONField(help_text="For each question; null where it was not asked.")
    asked = models.JSONField(default=list, blank=True, help_text="The questions answered on screen, in order.")
    blanks = models.JSONField(default=list, blank=True)
    current = models.PositiveIntegerField(null=True, blank=True, help_text="The question that awaits an answer.")
    seconds = models.FloatField(default=0)

    band = models.PositiveSmallIntegerField(null=True, blank=True)
    confidence = models.FloatField(null=True, blank=True)
    score = models.FloatField(null=True, blank=True)
    low = models.FloatField(null=True, blank=True)
    high = models.FloatField(null=True, blank=True)
    is_exact = models.BooleanField(default=False)
    is_late = models.BooleanField(default=False)

    started_at = models.DateTimeField(default=timezone.now)
    shown_at = models.DateTimeField(default=timezone.now)
    finished_at = models.DateTimeField(null=True, blank=True)
    keys_seen_at = models.DateTimeField(null=True, blank=True)

    objects = AttemptQuerySet.as_manager()

    class Meta:
        indexes = [models.Index(fields=["quiz", "learner"])]

    def __str__(self) -> str:
        return f"Attempt of {self.started_at:%Y-%m-%d %H:%M}"

    def get_absolute_url(self) -> str:
        return reverse("assessment:attempt", args=[self.pk])

    @property
    def answers(self) -> dict[int, float]:
        return {index: earned for index, earned in enumerate(self.points) if earned is not None}


class Response(AppendOnly):
    """What a student submitted. A question that was not asked has no response."""

    class Status(models.TextChoices):
        ANSWERED = "answered", _("Answered")
        BLANK = "blank", _("Left blank")

    attempt = models.ForeignKey(Attempt, on_delete=models.CASCADE, related_name="responses", db_index=False)
    position = models.PositiveIntegerField(help_text="How many responses came before it.")
    index = models.PositiveIntegerField(help_text="The question's place in the quiz.")
    status = models.CharField(max_length=10, choices=Status)
    data = models.JSONField(null=True, blank=True)
    seconds = models.FloatField()
    submitted_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["attempt", "position"], name="one_response_per_position")]

    def __str__(self) -> str:
        return f"Response {self.position + 1}"


class Mark(AppendOnly):
    """The points that a key gave a response. The latest counts."""

    response = models.ForeignKey(Response, on_delete=models.CASCADE, related_name="marks")
    key = models.ForeignKey(AnswerKey, on_delete=models.RESTRICT, related_name="+")
    points = models.FloatField()
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"{self.points:g} points"
