import json
import uuid

from django.db import models
from django.utils.translation import gettext_lazy as _

from eduadapt.courses.models import AppendOnly, Course, Topic

LONGEST_NAME = 100


class KeyDecoder(json.JSONDecoder):
    """PostgreSQL writes 6.022e23 out in digits, which as an integer no longer equals the float that was stored."""

    def __init__(self) -> None:
        super().__init__(parse_int=lambda digits: int(digits) if len(digits) < 16 else float(digits))


class Passage(models.Model):
    """A text or recording that several questions are about. Each version of a question keeps the text that it had."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    course = models.ForeignKey(Course, on_delete=models.CASCADE, related_name="passages")
    title = models.CharField(_("title"), max_length=LONGEST_NAME)
    text = models.TextField(_("text"))

    class Meta:
        ordering = ["title"]

    def __str__(self) -> str:
        return self.title


class Question(models.Model):
    """An entry of a course's bank. `key` leads to its current key and, through that, its current content."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    course = models.ForeignKey(Course, on_delete=models.CASCADE, related_name="questions")
    name = models.CharField(_("name"), max_length=LONGEST_NAME)
    points = models.FloatField(_("points"), default=1)
    topics = models.ManyToManyField(Topic, blank=True, related_name="questions")
    key = models.ForeignKey("AnswerKey", on_delete=models.RESTRICT, related_name="+")
    copied_from = models.ForeignKey("self", null=True, blank=True, on_delete=models.SET_NULL, related_name="copies")
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name


class QuestionVersion(AppendOnly):
    """What a student sees. A question known only as a column of results has no stem."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    question = models.ForeignKey(Question, on_delete=models.CASCADE, related_name="versions")
    kind = models.CharField(max_length=20, blank=True)
    stem = models.TextField(blank=True)
    content = models.JSONField(default=dict, blank=True)
    passage = models.ForeignKey(Passage, null=True, blank=True, on_delete=models.RESTRICT, related_name="versions")
    passage_text = models.TextField(blank=True)
    pool = models.UUIDField(default=uuid.uuid4, db_index=True, help_text="Versions in one pool share their results.")
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.stem[:60] or "Not typed in yet"


class AnswerKey(AppendOnly):
    """What earns the points for a version, and what the student is told afterwards."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    version = models.ForeignKey(QuestionVersion, on_delete=models.CASCADE, related_name="keys")
    data = models.JSONField(default=dict, blank=True, decoder=KeyDecoder)
    feedback = models.TextField(blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"Key of {self.created_at:%Y-%m-%d %H:%M}"
