import uuid
from typing import ClassVar

from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from curricula.estimates import Status
from curricula.models.programmes import TERM, YEAR, Programme, Subject
from eduadapt.accounts.models import Learner, User

STATUSES = [
    (Status.STUDYING.value, _("Studying")),
    (Status.GRADUATED.value, _("Graduated")),
    (Status.LEFT.value, _("Left")),
]


class Standing(models.Model):
    """Where a student stands. An import works it out beside their new transcript, and copies it when it publishes."""

    name = models.CharField(_("name"), max_length=150, blank=True)
    status = models.PositiveSmallIntegerField(_("status"), choices=STATUSES, default=Status.STUDYING.value)
    entry_year = models.PositiveSmallIntegerField(_("entry year"), validators=YEAR)
    first_season = models.PositiveSmallIntegerField(_("first term"), default=0)
    gpa = models.FloatField(_("GPA"), null=True, blank=True)
    pace = models.FloatField(null=True, blank=True, help_text="The share of the credits attempted that were passed.")

    class Meta:
        abstract = True


class PublishedStudents(models.Manager["ProgrammeStudent"]):
    def get_queryset(self) -> models.QuerySet["ProgrammeStudent"]:
        return super().get_queryset().filter(is_draft=False)


class ProgrammeStudent(Standing):
    """A learner's place in a programme. Whoever signs in as `learner.user` sees its transcript.

    So a student starts with a learner of their own and no account, and only `services.student_accounts` changes that.
    """

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    programme = models.ForeignKey(Programme, on_delete=models.CASCADE, related_name="students")
    learner = models.ForeignKey(Learner, on_delete=models.CASCADE, related_name="programme_places")
    number = models.CharField(_("student number"), max_length=60)
    number_key = models.CharField(max_length=120, editable=False)
    first_open_term = models.PositiveSmallIntegerField(_("first term to plan"), default=1, validators=TERM)
    transcript = models.OneToOneField(
        "StoredTranscript", null=True, blank=True, on_delete=models.SET_NULL, related_name="current_for"
    )
    is_draft = models.BooleanField(default=False, help_text="Written by an import that is not published yet.")

    objects: ClassVar[PublishedStudents] = PublishedStudents()
    with_drafts: ClassVar[models.Manager["ProgrammeStudent"]] = models.Manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["programme", "number_key"], name="one_student_per_number"),
            models.UniqueConstraint(fields=["programme", "learner"], name="one_place_per_learner"),
        ]
        indexes = [
            models.Index(fields=["programme", "status", "gpa", "pace", "is_draft"]),
            models.Index(fields=["programme", "status", "name", "number", "number_key", "is_draft"]),
        ]

    def __str__(self) -> str:
        return self.name or _("Student %(number)s") % {"number": self.number}

    def get_absolute_url(self) -> str:
        """The adviser's page."""
        return reverse("curricula:student", args=[self.pk])

    @property
    def id_source(self) -> str:
        """The source of the external id that their learner has while it is an account's."""
        return f"programme:{self.programme_id}"


class TranscriptImport(models.Model):
    """A file of transcripts, from its preview on. Nothing of it shows until it is published."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    programme = models.ForeignKey(Programme, on_delete=models.CASCADE, related_name="transcript_imports")
    user = models.ForeignKey(User, null=True, blank=True, on_delete=models.SET_NULL, related_name="+")
    filename = models.CharField(max_length=255)
    preview = models.JSONField(null=True, blank=True, help_text="Once published, it names nobody.")
    problems = models.JSONField(default=list, blank=True)
    choices = models.JSONField(default=dict, blank=True)
    created_at = models.DateTimeField(auto_now_add=True)
    confirmed_at = models.DateTimeField(null=True, blank=True)
    published_at = models.DateTimeField(null=True, blank=True)
    undone_at = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return self.filename

    def get_absolute_url(self) -> str:
        return reverse("curricula:transcript_import", args=[self.pk])

    @property
    def path(self) -> str:
        """Where, in the default storage, the file waits until it is published."""
        return f"transcripts/{self.pk}"


class StoredTranscript(Standing):
    """All that was known of a student's subjects after one import. It never changes, so corrections are history."""

    student = models.ForeignKey(ProgrammeStudent, on_delete=models.CASCADE, related_name="transcripts")
    source = models.ForeignKey(TranscriptImport, on_delete=models.CASCADE, related_name="transcripts")
    terms = models.JSONField(help_text="As `transcripts.stored.pack` gives them.")
    replaced = models.JSONField(null=True, blank=True, help_text="The student's fields before, unless they were new.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["student", "source"], name="one_transcript_per_import")]

    def __str__(self) -> str:
        return f"{self.student}, from {self.source}"


class SubjectTally(models.Model):
    """How a subject's attempts ended, over all the programme's transcripts."""

    subject = models.OneToOneField(Subject, primary_key=True, on_delete=models.CASCADE, related_name="tally")
    attempts = models.PositiveIntegerField()
    failures = models.PositiveIntegerField()

    class Meta:
        verbose_name_plural = "subject tallies"

    def __str__(self) -> str:
        return str(self.subject)


class Waiver(models.Model):
    """An exception to the rules for one student. One that is withdrawn is kept, as history."""

    class Kind(models.TextChoices):
        WAIVED = "waived", _("Need not be taken")
        SUBSTITUTED = "substituted", _("Replaced by another subject")
        PERMITTED = "permitted", _("May be taken without its requisites")

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    student = models.ForeignKey(ProgrammeStudent, on_delete=models.CASCADE, related_name="waivers")
    kind = models.CharField(max_length=12, choices=Kind)
    subject = models.CharField(_("subject"), max_length=40)
    substitute = models.CharField(_("replaced by"), max_length=40, blank=True)
    reason = models.TextField(_("reason"), max_length=1000)
    granted_by = models.ForeignKey(User, null=True, on_delete=models.SET_NULL, related_name="+")
    granted_at = models.DateTimeField(auto_now_add=True)
    withdrawn_by = models.ForeignKey(User, null=True, blank=True, on_delete=models.SET_NULL, related_name="+")
    withdrawn_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        ordering = ["granted_at"]

    def __str__(self) -> str:
        return f"{self.subject}: {self.get_kind_display()}"


class ClaimCode(models.Model):
    """Lets its holder join a student's record to their account, once. It is kept as a sign-in code is."""

    student = models.OneToOneField(ProgrammeStudent, primary_key=True, on_delete=models.CASCADE, related_name="code")
    issued_by = models.ForeignKey(User, on_delete=models.CASCADE, related_name="+")
    seed = models.UUIDField(default=uuid.uuid4, editable=False)
    digest = models.CharField(max_length=64, unique=True, editable=False)
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Code for {self.student}"
