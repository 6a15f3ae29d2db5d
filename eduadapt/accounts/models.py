import uuid

from django.contrib.auth.models import AbstractUser
from django.db import models
from django.utils.translation import gettext_lazy as _


class User(AbstractUser):
    """Someone who signs in. Roles are held per course; `is_teacher` only allows making courses."""

    # Not every name splits into a first and a last.
    first_name = None  # type: ignore[assignment]
    last_name = None  # type: ignore[assignment]
    name = models.CharField(_("full name"), max_length=150, blank=True)
    is_teacher = models.BooleanField(_("teacher"), default=False, help_text=_("May make courses."))

    def __str__(self) -> str:
        return self.get_full_name()

    def get_full_name(self) -> str:
        return self.name or self.username

    def get_short_name(self) -> str:
        return self.get_full_name()


class Learner(models.Model):
    """Whoever results are about. Past students have no user."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    user = models.OneToOneField(User, null=True, blank=True, on_delete=models.SET_NULL, related_name="learner")
    name = models.CharField(_("name"), max_length=150)

    def __str__(self) -> str:
        return self.name


class ExternalId(models.Model):
    """What another system calls a learner. A value means something only within its source."""

    learner = models.ForeignKey(Learner, on_delete=models.CASCADE, related_name="external_ids")
    source = models.CharField(max_length=100)
    value = models.CharField(max_length=150)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["source", "value"], name="one_learner_per_external_id")]

    def __str__(self) -> str:
        return self.value
