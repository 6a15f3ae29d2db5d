import uuid

from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from eduadapt.accounts.models import Learner
from eduadapt.courses.models import Activity
from sequences.models.traits import Trait

QUESTIONNAIRE = "questionnaire"
# A Likert answer is stored as its place here, from 1.
AGREEMENT = [_("Strongly disagree"), _("Disagree"), _("In between"), _("Agree"), _("Strongly agree")]
# No figure about anonymous answers is drawn from fewer people.
FEWEST_PEOPLE = 5

# By the item's id. A choice is stored as its wording, so that editing the options changes no answer.
# An item that was left blank has None, and one that was not asked is absent.
Answers = dict[str, str | float | None]


class Questionnaire(models.Model):
    activity = models.OneToOneField(Activity, primary_key=True, on_delete=models.CASCADE, related_name="questionnaire")
    introduction = models.TextField(_("introduction"), blank=True)
    is_anonymous = models.BooleanField(default=False)
    is_closed = models.BooleanField(default=False)
    ready_made = models.CharField(max_length=30, blank=True, help_text="The ready-made one that it began as.")

    def __str__(self) -> str:
        return self.activity.title

    def get_absolute_url(self) -> str:
        return reverse("sequences:questionnaire", args=[self.pk])


class Scale(models.Model):
    """Turns the mean of some Likert items into a named level, or joins the levels of its two parts."""

    questionnaire = models.ForeignKey(Questionnaire, on_delete=models.CASCADE, related_name="scales")
    name = models.CharField(_("name"), max_length=80)
    description = models.CharField(_("description"), max_length=300, blank=True)
    levels = models.JSONField(default=list, blank=True, help_text="Their names, lowest first.")
    cuts = models.JSONField(default=list, blank=True, help_text="The mean at which each level after the first starts.")
    part_of = models.ForeignKey("self", null=True, blank=True, on_delete=models.SET_NULL, related_name="parts")
    is_sensitive = models.BooleanField(default=False)
    trait = models.ForeignKey(Trait, null=True, blank=True, on_delete=models.SET_NULL, related_name="scales")

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.name


class Item(models.Model):
    """One question. Its kind never changes, and once it has answers it is retired instead of deleted."""

    class Kind(models.TextChoices):
        CHOICE = "choice", _("Choice")
        LIKERT = "likert", _("Agree or disagree")
        NUMBER = "number", _("Number")
        TEXT = "text", _("Free text")

    questionnaire = models.ForeignKey(Questionnaire, on_delete=models.CASCADE, related_name="items")
    position = models.PositiveIntegerField(default=0)
    kind = models.CharField(max_length=10, choices=Kind)
    text = models.CharField(_("question"), max_length=500)
    is_required = models.BooleanField(_("required"), default=True)
    options = models.JSONField(default=list, blank=True)
    minimum = models.FloatField(_("lowest allowed"), null=True, blank=True)
    maximum = models.FloatField(_("highest allowed"), null=True, blank=True)
    scale = models.ForeignKey(Scale, null=True, blank=True, on_delete=models.SET_NULL, related_name="items")
    is_reversed = models.BooleanField(_("reversed"), default=False)
    trait_name = models.CharField(max_length=80, blank=True, help_text="The trait that a choice is kept as, if any.")
    is_sensitive = models.BooleanField(default=False)
    trait = models.ForeignKey(Trait, null=True, blank=True, on_delete=models.SET_NULL, related_name="items")
    is_retired = models.BooleanField(default=False)

    class Meta:
        ordering = ["position", "pk"]

    def __str__(self) -> str:
        return self.text

    @property
    def key(self) -> str:
        return str(self.pk)


class Reply(models.Model):
    """A student's answers to a named questionnaire. They never change once it is finished."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    questionnaire = models.ForeignKey(Questionnaire, on_delete=models.CASCADE, related_name="replies")
    learner = models.ForeignKey(Learner, on_delete=models.CASCADE, related_name="replies")
    answers = models.JSONField(default=dict)
    levels = models.JSONField(default=dict, help_text="What it last told each trait, by the trait's id.")
    finished_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        verbose_name_plural = "replies"
        constraints = [models.UniqueConstraint(fields=["questionnaire", "learner"], name="one_reply_per_learner")]

    def __str__(self) -> str:
        return f"{self.learner}: {self.questionnaire}"


class Tally(models.Model):
    """All that is kept of an anonymous questionnaire's answers: how often each was given.

    A response has no row, id, place or time of its own, so nothing can be joined to the Result that says who took
    part, and one person's answers cannot be joined to each other.
    """

    questionnaire = models.OneToOneField(Questionnaire, primary_key=True, on_delete=models.CASCADE)
    people = models.PositiveIntegerField(default=0)
    counts = models.TextField(blank=True, editable=False)

    class Meta:
        verbose_name_plural = "tallies"

    def __str__(self) -> str:
        return str(self.questionnaire)
