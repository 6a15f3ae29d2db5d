import uuid
import zoneinfo
from functools import cache
from typing import ClassVar

from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import get_random_string
from django.utils.translation import gettext_lazy as _

from eduadapt.accounts.models import Learner, User
from eduadapt.accounts.typed_codes import ALPHABET, spaced

JOIN_CODE_LENGTH = 8


def new_join_code() -> str:
    return get_random_string(JOIN_CODE_LENGTH, ALPHABET)


@cache
def time_zones() -> list[str]:
    return sorted(zoneinfo.available_timezones() - {"localtime", "Factory"})


def validate_time_zone(name: str) -> None:
    if name not in time_zones():
        raise ValidationError(_("Name a time zone, such as Europe/London."))


class LiveCourses(models.Manager["Course"]):
    def get_queryset(self) -> models.QuerySet["Course"]:
        return super().get_queryset().filter(deleted_at=None)


class Course(models.Model):
    """A deleted course has no teachers and no active students, so every query that asks who may see it finds nobody.

    A deleted activity waits in a deleted course of its own, whose `taken_from` is where it belongs.
    """

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    title = models.CharField(_("title"), max_length=150)
    starts_on = models.DateField(_("term starts"), null=True, blank=True)
    ends_on = models.DateField(_("term ends"), null=True, blank=True)
    time_zone = models.CharField(_("time zone"), max_length=64, default="UTC", validators=[validate_time_zone])
    teachers = models.ManyToManyField(User, related_name="courses_taught")
    copied_from = models.ForeignKey("self", null=True, blank=True, on_delete=models.SET_NULL, related_name="copies")
    deleted_at = models.DateTimeField(null=True, blank=True, editable=False)
    former_teachers = models.ManyToManyField(User, editable=False, related_name="+", help_text="While it is deleted.")
    taken_from = models.ForeignKey("self", null=True, editable=False, on_delete=models.CASCADE, related_name="+")

    objects: ClassVar[LiveCourses] = LiveCourses()
    with_deleted: ClassVar[models.Manager["Course"]] = models.Manager()

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("courses:course", args=[self.pk])

    def clean(self) -> None:
        if self.starts_on and self.ends_on and self.ends_on < self.starts_on:
            raise ValidationError({"ends_on": _("The term cannot end before it starts.")})

    @property
    def has_ended(self) -> bool:
        return self.ends_on is not None and self.ends_on < timezone.localdate(
            timezone=zoneinfo.ZoneInfo(self.time_zone)
        )

    @property
    def roster_source(self) -> str:
        """The source of the external ids that are this course's student numbers."""
        return f"roster:{self.pk}"


class Group(models.Model):
    course = models.ForeignKey(Course, on_delete=models.CASCADE, related_name="groups")
    name = models.CharField(_("name"), max_length=80)

    class Meta:
        ordering = ["name"]
        constraints = [models.UniqueConstraint(fields=["course", "name"], name="one_group_per_name")]

    def __str__(self) -> str:
        return self.name


def check_group(group: Group | None, course_id: uuid.UUID | None) -> None:
    if group and group.course_id != course_id:
        raise ValidationError({"group": _("That group belongs to another course.")})


class Enrolment(models.Model):
    """A learner's place in a course. Withdrawing keeps the row, and every result."""

    class Status(models.TextChoices):
        INVITED = "invited", _("Invited")
        ACTIVE = "active", _("Enrolled")
        WITHDRAWN = "withdrawn", _("Withdrawn")
        SHELVED = "shelved", _("Enrolled in a deleted course")

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    course = models.ForeignKey(Course, on_delete=models.CASCADE, related_name="enrolments")
    learner = models.ForeignKey(Learner, on_delete=models.CASCADE, related_name="enrolments")
    group = models.ForeignKey(Group, null=True, blank=True, on_delete=models.SET_NULL, related_name="enrolments")
    status = models.CharField(max_length=10, choices=Status, default=Status.ACTIVE)
    # A later roster must find the student again, even after they have changed their name.
    listed_name = models.CharField(max_length=150, blank=True, help_text="The name that a roster gave.")
    listed_username = models.CharField(max_length=150, blank=True, help_text="The username that a roster gave.")
    listed_email = models.EmailField(blank=True, help_text="The e-mail address that a roster gave.")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["course", "learner"], name="one_enrolment_per_learner")]

    def __str__(self) -> str:
        return f"{self.learner} in {self.course}"

    def clean(self) -> None:
        check_group(self.group, self.course_id)

    @property
    def name(self) -> str:
        """Until they accept, a teacher learns nothing about an invited person that the roster did not say."""
        return self.listed_name if self.status == self.Status.INVITED else self.learner.name


class JoinCode(models.Model):
    """Lets anyone who has it join a course: in its group or, with none, in a group that they choose."""

    course = models.ForeignKey(Course, on_delete=models.CASCADE, related_name="join_codes")
    group = models.OneToOneField(Group, null=True, blank=True, on_delete=models.CASCADE, related_name="join_code")
    code = models.CharField(max_length=JOIN_CODE_LENGTH, unique=True, default=new_join_code)
    is_open = models.BooleanField(default=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["course"], condition=models.Q(group=None), name="one_code_per_course"),
        ]

    def __str__(self) -> str:
        return spaced(self.code)

    def get_absolute_url(self) -> str:
        return reverse("courses:join", args=[self.code])

    def clean(self) -> None:
        check_group(self.group, self.course_id)


class Topic(models.Model):
    course = models.ForeignKey(Course, on_delete=models.CASCADE, related_name="topics")
    name = models.CharField(_("name"), max_length=80)
    target = models.PositiveSmallIntegerField(
        _("target (%)"),
        default=70,
        validators=[MaxValueValidator(100)],
        help_text=_("The share of this topic's points that the class should earn."),
    )

    class Meta:
        ordering = ["name"]
        constraints = [models.UniqueConstraint(fields=["course", "name"], name="one_topic_per_name")]

    def __str__(self) -> str:
        return self.name


class StagedFile(models.Model):
    """An upload between its preview and its confirmation."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    course = models.ForeignKey(Course, on_delete=models.CASCADE, related_name="+")
    user = models.ForeignKey(User, on_delete=models.CASCADE, related_name="+")
    name = models.CharField(max_length=255)
    content = models.BinaryField()
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name
