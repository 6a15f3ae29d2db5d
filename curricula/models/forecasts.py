import uuid

from django.db import models
from django.utils.translation import gettext_lazy as _

from curricula.estimates import Method
from curricula.models.programmes import Programme
from curricula.models.transcripts import ProgrammeStudent

METHOD_NAMES = {
    Method.PERSONAL: _("Personal"),
    Method.PATHS: _("Paths"),
    Method.SIMILAR: _("Paths of similar students"),
    Method.MEAN: _("Plain mean"),
}
# The plain mean is only a yardstick.
OFFERED_METHODS = (Method.PERSONAL, Method.PATHS, Method.SIMILAR)


class EstimateVersion(models.Model):
    """What one training learnt. It names nobody. Its content never changes, so each process reads it once."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    programme = models.ForeignKey(Programme, on_delete=models.CASCADE, related_name="estimate_versions")
    content = models.BinaryField(help_text="As `estimates.Models.to_bytes` gives it.")
    trained_at = models.DateTimeField(auto_now_add=True)
    graded_students = models.PositiveIntegerField()
    former_students = models.PositiveIntegerField()
    profiles = models.PositiveIntegerField(help_text="How many students had filled in the questionnaire.")
    is_tree_held = models.BooleanField(default=False, help_text="Too few former students changed to renew the tree.")
    validation = models.JSONField(null=True, blank=True, help_text="It follows, since it takes longer than training.")

    def __str__(self) -> str:
        return f"{self.programme}, {self.trained_at:%Y-%m-%d %H:%M}"


class Estimator(models.Model):
    """The method and the version that a programme's boards use."""

    programme = models.OneToOneField(Programme, primary_key=True, on_delete=models.CASCADE, related_name="estimator")
    method = models.CharField(
        max_length=10, choices=[(each.value, METHOD_NAMES[each]) for each in OFFERED_METHODS], default="personal"
    )
    current = models.OneToOneField(EstimateVersion, null=True, blank=True, on_delete=models.SET_NULL)

    def __str__(self) -> str:
        return str(self.programme)


class StudentProfile(models.Model):
    """The questionnaire on strengths, filled in from the planner. The single answers are not kept."""

    student = models.OneToOneField(ProgrammeStudent, primary_key=True, on_delete=models.CASCADE, related_name="profile")
    scores = models.JSONField(help_text="The mean of each scale, from 1 to 5, by its name.")

    def __str__(self) -> str:
        return str(self.student)
