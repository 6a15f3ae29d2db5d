import uuid
from typing import Any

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

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.username = self.normalize_username(self.username)
        super().save(*args, **kwargs)

    @classmethod
    def normalize_username(cls, username: Any) -> Any:
        """Usernames are stored in lower case, so that signing in forgives case and still uses the index."""
        return super().normalize_username(username).lower() if isinstance(username, str) else username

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


class SignInCode(models.Model):
    """Lets its holder set a user's password, once.

    The code is worked out from the seed and the site's secret key, so the database alone does not reveal it. Each
    issuer has a code of their own, so that it can lapse with that issuer's right to reset the account.
    """

    user = models.ForeignKey(User, on_delete=models.CASCADE, related_name="sign_in_codes")
    issued_by = models.ForeignKey(User, on_delete=models.CASCADE, related_name="+")
    seed = models.UUIDField(default=uuid.uuid4, editable=False)
    digest = models.CharField(max_length=64, unique=True, editable=False)
    expires_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "issued_by"], name="one_sign_in_code_per_issuer")]

    def __str__(self) -> str:
        return f"Sign-in code for {self.user}"


class FailedTry(models.Model):
    """A wrong password or code. It is kept in the database so that every web process counts it."""

    target = models.CharField(max_length=64, db_index=True, help_text="A hash of the username or of the browser.")
    address = models.CharField(max_length=64, db_index=True)
    is_code = models.BooleanField(default=False)
    at = models.DateTimeField(auto_now_add=True, db_index=True)

    class Meta:
        verbose_name_plural = "failed tries"

    def __str__(self) -> str:
        return f"Failed try from {self.address}"


class AuditEntry(models.Model):
    """Who did what to whom. Usernames and titles are copied in, so that an entry outlives accounts and courses.

    `detail` holds no answer, and names nobody but the subject, so that an erasure finds every name by a foreign key.
    """

    class Action(models.TextChoices):
        ACCOUNT_MADE = "account_made", _("Account made")
        ACCOUNT_CHANGED = "account_changed", _("Account changed")
        CODE_ISSUED = "code_issued", _("Sign-in code made")
        CODE_USED = "code_used", _("Sign-in code used")
        PASSWORD_CHANGED = "password_changed", _("Password changed")
        SECOND_FACTOR_ON = "second_factor_on", _("Two-factor sign-in turned on")
        SECOND_FACTOR_OFF = "second_factor_off", _("Two-factor sign-in taken off")
        CONNECTED = "connected", _("Single sign-on connected")
        DISCONNECTED = "disconnected", _("Single sign-on disconnected")
        TEACHER_ADDED = "teacher_added", _("Added as a teacher")
        TEACHER_REMOVED = "teacher_removed", _("Removed as a teacher")
        ADVISER_ADDED = "adviser_added", _("Appointed as an adviser")
        ADVISER_REMOVED = "adviser_removed", _("Removed as an adviser")
        ROLE_CHANGED = "role_changed", _("Role changed")
        ENROLLED = "enrolled", _("Enrolled")
        MARKED = "marked", _("Marked by hand")
        REGRADED = "regraded", _("Marks changed")
        EXCUSED = "excused", _("Excused")
        UNEXCUSED = "unexcused", _("No longer excused")
        EXCEPTION_CHANGED = "exception_changed", _("Extra time or attempts changed")
        REOPENED = "reopened", _("Attempt reopened")
        RESULTS_UPLOADED = "results_uploaded", _("Results uploaded")
        RESULTS_REMOVED = "results_removed", _("Uploaded results removed")
        DOWNLOADED = "downloaded", _("Students' data downloaded")
        DELETED = "deleted", _("Deleted")
        RESTORED = "restored", _("Restored")
        PURGED = "purged", _("Removed for good")
        DATA_EXPORTED = "data_exported", _("Personal data exported")
        PERSON_ERASED = "person_erased", _("Person erased")
        WITHDRAWN = "withdrawn", _("Withdrawn")
        READMITTED = "readmitted", _("Re-admitted")
        MERGED = "merged", _("Merged")
        SETTING_CHANGED = "setting_changed", _("Setting changed")

    at = models.DateTimeField(auto_now_add=True)
    action = models.CharField(max_length=30, choices=Action)
    actor = models.ForeignKey(User, null=True, on_delete=models.SET_NULL, related_name="+")
    actor_name = models.CharField(_("by"), max_length=150)
    subject = models.ForeignKey(User, null=True, blank=True, on_delete=models.SET_NULL, related_name="+")
    subject_name = models.CharField(_("account"), max_length=150, blank=True)
    learner = models.ForeignKey(
        Learner, null=True, blank=True, on_delete=models.SET_NULL, related_name="+", help_text="If they had no account."
    )
    course_id = models.UUIDField(null=True, blank=True)
    course_title = models.CharField(_("course"), max_length=150, blank=True)
    detail = models.TextField(blank=True)

    class Meta:
        ordering = ["-id"]
        indexes = [models.Index(fields=["course_id", "course_title"], name="audit_by_course")]
        verbose_name_plural = "audit entries"

    def __str__(self) -> str:
        return f"{self.get_action_display()}: {self.subject_name}"


class SiteSettings(models.Model):
    """What the administrator has chosen. There is at most one row."""

    id = models.PositiveSmallIntegerField(primary_key=True, default=1, editable=False)
    self_registration = models.BooleanField(
        _("Anyone may make an account"),
        default=False,
        help_text=_("These are student accounts. A course's join code lets a student make one either way."),
    )

    class Meta:
        verbose_name_plural = "site settings"

    def __str__(self) -> str:
        return "Site settings"

    @classmethod
    def current(cls) -> "SiteSettings":
        return cls.objects.first() or cls()
