import uuid

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from curricula.estimates import Retake
from curricula.models.storyboards import Storyboard
from curricula.rules import LAST_TERM, Calendar, GradeScale
from eduadapt.accounts.models import User

CODE_LENGTH, NAME_LENGTH = 40, 200
MOST_CREDITS = 10_000
CREDITS = [MinValueValidator(0), MaxValueValidator(MOST_CREDITS)]
TERM = [MinValueValidator(1), MaxValueValidator(LAST_TERM)]
YEAR = [MinValueValidator(1900), MaxValueValidator(2200)]


class Programme(models.Model):
    """It always has a rule book. `version` changes with any of its rules, so write through `services.programmes`."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    title = models.CharField(_("title"), max_length=200)
    advisers = models.ManyToManyField(User, blank=True, related_name="programmes_advised")
    seasons = models.JSONField(help_text="The names of a year's terms, in order.")
    optional_seasons = models.JSONField(default=list, blank=True)
    grades = models.JSONField(default=list, blank=True, help_text="Pairs of a grade and its points, best first.")
    lowest_points = models.FloatField(_("lowest points"))
    highest_points = models.FloatField(_("highest points"))
    pass_mark = models.FloatField(_("fewest points that pass"))
    version = models.UUIDField(default=uuid.uuid4, editable=False)

    class Meta:
        ordering = ["title"]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("curricula:programme", args=[self.pk])

    @property
    def scale(self) -> GradeScale:
        return GradeScale(dict(self.grades), self.lowest_points, self.highest_points, self.pass_mark)

    @property
    def calendar(self) -> Calendar:
        return Calendar(tuple(self.seasons), frozenset(map(self.seasons.index, self.optional_seasons)))

    def set_up(self, calendar: Calendar, scale: GradeScale) -> None:
        self.seasons = list(calendar.seasons)
        self.optional_seasons = [calendar.seasons[season] for season in sorted(calendar.optional)]
        self.grades = [list(pair) for pair in scale.grades.items()]
        self.lowest_points, self.highest_points, self.pass_mark = scale.lowest, scale.highest, scale.pass_mark


class Subject(models.Model):
    """Transcripts and plans name it by its code, which is stored as `rules.code_key` gives it and never changes."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    programme = models.ForeignKey(Programme, on_delete=models.CASCADE, related_name="subjects")
    code = models.CharField(_("code"), max_length=CODE_LENGTH)
    name = models.CharField(_("name"), max_length=NAME_LENGTH, blank=True)
    field = models.CharField(_("field"), max_length=100, blank=True)

    class Meta:
        ordering = ["code"]
        constraints = [models.UniqueConstraint(fields=["programme", "code"], name="one_subject_per_code")]

    def __str__(self) -> str:
        return f"{self.code} {self.name}".strip()


class EntryYear(models.Model):
    """The rule book for those who enter from `year` until the next book. The first also serves all earlier years."""

    RETAKES = [
        (Retake.LAST.value, _("The last attempt")),
        (Retake.BEST.value, _("The best attempt")),
        (Retake.ALL.value, _("Every attempt")),
    ]

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    programme = models.ForeignKey(Programme, on_delete=models.CASCADE, related_name="entry_years")
    year = models.PositiveSmallIntegerField(_("entry year"), validators=YEAR)
    terms = models.PositiveSmallIntegerField(_("usual number of terms"), default=8, validators=TERM)
    degree_credits = models.FloatField(_("credits for the degree"), default=0, validators=CREDITS)
    most_credits = models.FloatField(_("most credits in a term"), default=0, validators=CREDITS)
    fewest_credits = models.FloatField(_("fewest credits in a term"), default=0, validators=CREDITS)
    retake = models.CharField(_("which retake counts"), max_length=4, choices=RETAKES, default=Retake.LAST.value)
    details = models.JSONField(default=dict, blank=True, help_text="An imported file's title rows, for its export.")
    storyboard = models.OneToOneField(Storyboard, on_delete=models.CASCADE, related_name="entry_year")

    class Meta:
        ordering = ["year"]
        constraints = [models.UniqueConstraint(fields=["programme", "year"], name="one_rule_book_per_year")]

    def __str__(self) -> str:
        return f"{self.programme}, {self.year}"

    def get_absolute_url(self) -> str:
        return reverse("curricula:rules", args=[self.pk])


class Listing(models.Model):
    """A subject's rules in one book. Requisites are text that `rules.parse` reads, and name only listed subjects."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    book = models.ForeignKey(EntryYear, on_delete=models.CASCADE, related_name="listings")
    subject = models.ForeignKey(Subject, on_delete=models.CASCADE, related_name="listings")
    credits = models.FloatField(_("credits"), validators=CREDITS)
    required = models.BooleanField(_("required"), default=True)
    offered = models.JSONField(default=list, blank=True, help_text="Seasons, numbered from 0. None means all.")
    prerequisites = models.TextField(_("prerequisites"), blank=True)
    corequisites = models.TextField(_("corequisites"), blank=True)
    together = models.TextField(_("strict corequisites"), blank=True)
    minimum = models.CharField(_("minimum grade"), max_length=20, blank=True)
    usual_term = models.PositiveSmallIntegerField(_("usual term"), null=True, blank=True, validators=TERM)
    details = models.JSONField(default=dict, blank=True, help_text="An imported row's other cells, for its export.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["book", "subject"], name="one_listing_per_subject")]

    def __str__(self) -> str:
        return str(self.subject)


class ElectiveGroup(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    book = models.ForeignKey(EntryYear, on_delete=models.CASCADE, related_name="groups")
    name = models.CharField(_("name"), max_length=100)
    subjects = models.JSONField(default=list, help_text="The codes of listed subjects.")
    amount = models.FloatField(_("how many"), validators=CREDITS)
    in_credits = models.BooleanField(default=False)

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name
