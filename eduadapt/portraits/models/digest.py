"""A teacher's weekly mail about students who are newly at risk."""

import uuid

from django.db import models

from eduadapt.accounts.models import User
from eduadapt.courses.models import Enrolment


class Digest(models.Model):
    """It exists while the teacher wants the mail."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    user = models.OneToOneField(User, on_delete=models.CASCADE, related_name="digest")
    due_on = models.DateField()

    def __str__(self) -> str:
        return str(self.user)


class KnownRisk(models.Model):
    """A student who is no news to this digest's reader, until a later digest finds them out of risk.

    `Risk.is_new` looks back seven days whoever asks, so it would repeat or miss students when a mail is late.
    """

    digest = models.ForeignKey(Digest, on_delete=models.CASCADE, related_name="known")
    enrolment = models.ForeignKey(Enrolment, on_delete=models.CASCADE, related_name="+")
    told_on = models.DateField(null=True, blank=True, help_text="Empty if at risk when the digest was turned on.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["digest", "enrolment"], name="a_risk_is_known_once")]

    def __str__(self) -> str:
        return str(self.enrolment)
