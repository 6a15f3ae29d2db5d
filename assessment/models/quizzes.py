import uuid

from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from assessment.models.questions import AnswerKey, Question
from assessment.routing.interface import DEFAULT_AGREEMENT
from eduadapt.courses.models import Activity, AppendOnly, Group


class Method(models.TextChoices):
    ADAPTIVE = "adaptive", _("Adaptive")
    C45 = "c45", _("C4.5 tree")
    RULES = "rules", _("Ripple-down rules")


class Quiz(models.Model):
    """How a quiz runs. What it asks, and its bands, are in its current version."""

    class Mode(models.TextChoices):
        ADAPTIVE = "adaptive", _("Adaptively, as soon as there are enough results")
        PILOT_FIRST = "pilot_first", _("First group in full, the next adaptively")
        FULL = "full", _("Always as a full test")

    activity = models.OneToOneField(Activity, primary_key=True, on_delete=models.CASCADE, related_name="quiz")
    version = models.ForeignKey("QuizVersion", on_delete=models.RESTRICT, related_name="+")
    model = models.ForeignKey("RoutingModel", null=True, blank=True, on_delete=models.SET_NULL, related_name="+")
    mode = models.CharField(_("how it runs"), max_length=12, choices=Mode, default=Mode.ADAPTIVE)
    pilot_group = models.ForeignKey(Group, null=True, blank=True, on_delete=models.SET_NULL, related_name="+")
    method = models.CharField(max_length=10, choices=Method, default=Method.ADAPTIVE)
    agreement = models.FloatField(default=DEFAULT_AGREEMENT)
    allows_exact = models.BooleanField(
        _("Students may answer the remaining questions for an exact result"), default=True
    )
    shows_answers = models.BooleanField(_("Students may see the right answers once they have finished"), default=True)

    class Meta:
        verbose_name_plural = "quizzes"

    def __str__(self) -> str:
        return self.activity.title

    def get_absolute_url(self) -> str:
        return reverse("assessment:quiz", args=[self.pk])


class QuizVersion(AppendOnly):
    """A quiz's questions, points and cuts at one time."""

    class Unit(models.TextChoices):
        PERCENT = "percent", _("per cent of the points")
        POINTS = "points", _("points")

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    quiz = models.ForeignKey(Quiz, on_delete=models.CASCADE, related_name="versions")
    bands = models.JSONField(help_text="Names, lowest first.")
    cuts = models.JSONField(help_text="Where the second and later bands start.")
    unit = models.CharField(max_length=10, choices=Unit, default=Unit.PERCENT)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"Version of {self.created_at:%Y-%m-%d %H:%M}"


class QuizItem(AppendOnly):
    version = models.ForeignKey(QuizVersion, on_delete=models.CASCADE, related_name="items")
    index = models.PositiveIntegerField()
    question = models.ForeignKey(Question, on_delete=models.RESTRICT, related_name="items")
    key = models.ForeignKey(AnswerKey, on_delete=models.RESTRICT, related_name="items")
    points = models.FloatField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["version", "index"], name="one_item_per_index")]

    def __str__(self) -> str:
        return f"Question {self.index + 1}"


class RoutingModel(AppendOnly):
    """All three methods, learned from one set of results."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    quiz = models.ForeignKey(Quiz, on_delete=models.CASCADE, related_name="routing_models")
    pools = models.JSONField(help_text="The pool of each question, in the quiz's order.")
    agreement = models.FloatField()
    students = models.PositiveIntegerField()
    items = models.JSONField()
    routers = models.JSONField()
    comparison = models.JSONField(null=True, blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"Learned from {self.students} students"
