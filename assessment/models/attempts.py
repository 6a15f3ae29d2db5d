import uuid

from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from assessment.models.quizzes import Method, Quiz, QuizVersion, RoutingModel
from assessment.models.uploads import Upload
from eduadapt.accounts.models import Learner


class AttemptQuerySet(models.QuerySet["Attempt"]):
    def standing(self) -> "AttemptQuerySet":
        """Leave out the rows of unpublished uploads, and rows that a later upload corrected."""
        published = models.Q(upload=None) | models.Q(upload__published_at__isnull=False)
        # Asked for `replaced_by=None`, SQLite takes that column's index, and so reads every attempt of the site.
        return self.filter(published).exclude(replaced_by__isnull=False)

    def without_answers(self) -> "AttemptQuerySet":
        """Leave out the long columns that lists of results do not need."""
        return self.defer("given", "timings", "plays")


class Attempt(models.Model):
    """One sitting, or one uploaded row, pinned to a version of its quiz and to a model.

    Questions are named by their index in that version's `Sheet.askable`: those that count, then those on trial.
    The lists repeat what the responses and marks say, so that routing, training and reports read one row.
    """

    class TakenAs(models.TextChoices):
        ADAPTIVE = "adaptive", _("Adaptive")
        PILOT = "pilot", _("Full test")
        CHECK = "check", _("Full test, as a random check")
        CHOICE = "choice", _("Full test, by choice")
        UPLOADED = "uploaded", _("Uploaded")

    class Device(models.TextChoices):
        PHONE = "phone", _("Phone")
        TABLET = "tablet", _("Tablet")
        COMPUTER = "computer", _("Computer")

    # Students who choose the full test are those who doubt their result, so they would bias a model.
    UNBIASED = (TakenAs.PILOT, TakenAs.CHECK, TakenAs.UPLOADED)
    INDEX_LISTS = ("order", "asked", "blanks", "skips", "lapsed", "unmarked", "by_hand")

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    quiz = models.ForeignKey(Quiz, on_delete=models.CASCADE, related_name="attempts")
    learner = models.ForeignKey(Learner, on_delete=models.CASCADE, related_name="attempts")
    version = models.ForeignKey(QuizVersion, on_delete=models.RESTRICT, related_name="attempts")
    model = models.ForeignKey(RoutingModel, null=True, blank=True, on_delete=models.RESTRICT, related_name="attempts")
    method = models.CharField(max_length=10, choices=Method, blank=True)
    taken_as = models.CharField(max_length=10, choices=TakenAs)
    is_practice = models.BooleanField(default=False)
    seed = models.PositiveIntegerField(default=0, help_text="Fixes every random choice of this attempt.")
    shuffles_options = models.BooleanField(default=False)
    device = models.CharField(max_length=10, choices=Device, blank=True, help_text="The kind on which it was started.")
    upload = models.ForeignKey(Upload, null=True, blank=True, on_delete=models.CASCADE, related_name="attempts")
    replaced_by = models.ForeignKey(Upload, null=True, blank=True, on_delete=models.SET_NULL, related_name="replaced")

    points = models.JSONField(help_text="For each question that counts; null where it was not asked or not marked.")
    trial_points = models.JSONField(default=list, blank=True)
    given = models.JSONField(default=list, blank=True, help_text="Each response; empty if only points were uploaded.")
    timings = models.JSONField(default=list, blank=True, help_text="The seconds spent on each question.")
    order = models.JSONField(default=list, blank=True, help_text="The questions that are set, rather than routed to.")
    asked = models.JSONField(default=list, blank=True, help_text="The questions with a submitted response, in order.")
    blanks = models.JSONField(default=list, blank=True)
    skips = models.JSONField(default=list, blank=True, help_text="Put off with “give me another”.")
    lapsed = models.JSONField(default=list, blank=True, help_text="The blanks that the deadline caused.")
    unmarked = models.JSONField(default=list, blank=True, help_text="Essays whose marks are not released yet.")
    by_hand = models.JSONField(default=list, blank=True, help_text="Marked by a teacher, whom no key overrules.")
    plays = models.JSONField(default=dict, blank=True, help_text="For each recording, the times when it was started.")
    current = models.PositiveIntegerField(null=True, blank=True, help_text="The question on screen.")
    saved_by_page = models.PositiveBigIntegerField(null=True, blank=True, help_text="Drawn at each load of the page.")
    saved_by_request = models.PositiveBigIntegerField(null=True, blank=True, help_text="Counted by that page.")
    steps = models.PositiveIntegerField(default=0, help_text="How many responses are stored.")
    stopped_after = models.PositiveIntegerField(null=True, blank=True, help_text="Responses before the adaptive stop.")
    stopped_band = models.PositiveSmallIntegerField(null=True, blank=True, help_text="The band at that stop.")

    band = models.PositiveSmallIntegerField(null=True, blank=True)
    confidence = models.FloatField(null=True, blank=True)
    score = models.FloatField(null=True, blank=True)
    low = models.FloatField(null=True, blank=True)
    high = models.FloatField(null=True, blank=True)
    is_exact = models.BooleanField(default=False)
    is_unsure = models.BooleanField(default=False, help_text="An estimate at which the quiz would not have stopped.")
    is_late = models.BooleanField(default=False)

    started_at = models.DateTimeField(default=timezone.now)
    shown_at = models.DateTimeField(default=timezone.now)
    deadline_at = models.DateTimeField(null=True, blank=True)
    reopened_at = models.DateTimeField(null=True, blank=True, help_text="From then on the teacher sets the deadline.")
    finished_at = models.DateTimeField(null=True, blank=True)
    keys_seen_at = models.DateTimeField(null=True, blank=True)

    objects = AttemptQuerySet.as_manager()

    class Meta:
        indexes = [
            models.Index(fields=["quiz", "learner"]),
            models.Index(fields=["deadline_at"], condition=models.Q(current__isnull=False), name="live_deadlines"),
        ]

    def __str__(self) -> str:
        return f"Attempt of {self.started_at:%Y-%m-%d %H:%M}"

    def get_absolute_url(self) -> str:
        return reverse("assessment:attempt", args=[self.pk])

    @property
    def answers(self) -> dict[int, float]:
        """The points earned on questions that count, in the order asked."""
        indexes, length = self.asked or range(len(self.points)), len(self.points)
        return {index: self.points[index] for index in indexes if index < length and self.points[index] is not None}

    @property
    def marked(self) -> int:
        """How many of the questions that count have points."""
        return len(self.points) - int(self.points.count(None))

    @property
    def earned(self) -> list[float | None]:
        return [*self.points, *self.trial_points]

    def set_points(self, index: int, points: float | None) -> None:
        if index < len(self.points):
            self.points[index] = points
        else:
            self.trial_points[index - len(self.points)] = points

    @property
    def seconds(self) -> float:
        return float(sum(self.timings))

    @property
    def is_live(self) -> bool:
        return self.current is not None

    @property
    def is_navigable(self) -> bool:
        """The student may move about and change answers until they submit."""
        return self.taken_as == self.TakenAs.PILOT and not self.is_practice

    @property
    def gives_feedback(self) -> bool:
        """Practice stops giving keys away once its quiz is put to another use."""
        return self.is_practice and self.quiz.purpose == Quiz.Purpose.PRACTICE

    @property
    def ran_out(self) -> bool:
        return bool(self.lapsed) or (self.finished_at is not None and self.finished_at == self.deadline_at)

    @property
    def awaits_marks(self) -> bool:
        return bool(self.unmarked) and not self.is_live


class EarlierState(models.Model):
    """What a finished attempt said until it was regraded, given its essay marks or taken up again."""

    KEPT = ("points", "order", "asked", "timings", "unmarked", "band", "score", "is_exact")

    attempt = models.ForeignKey(Attempt, on_delete=models.CASCADE, related_name="earlier_states")
    version = models.ForeignKey(QuizVersion, on_delete=models.RESTRICT, related_name="earlier_states")
    model = models.ForeignKey(
        RoutingModel, null=True, blank=True, on_delete=models.RESTRICT, related_name="earlier_states"
    )
    fields = models.JSONField()
    finished_at = models.DateTimeField()
    until = models.DateTimeField(null=True, blank=True, help_text="Empty while the student is going on with it.")

    def __str__(self) -> str:
        return f"As finished on {self.finished_at:%Y-%m-%d %H:%M}"
