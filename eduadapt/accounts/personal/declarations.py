"""What accounts, jobs, Django and allauth store about people."""

from django.contrib.admin.models import LogEntry
from django.contrib.auth import SESSION_KEY
from django.contrib.contenttypes.models import ContentType
from django.contrib.sessions.backends.db import SessionStore
from django.contrib.sessions.models import Session
from django.core.signing import Signer
from django.db.models import Q, UUIDField
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from eduadapt.accounts.models import AuditEntry
from eduadapt.accounts.personal.erasing import ERASED, strike
from eduadapt.accounts.personal.people import Person
from eduadapt.accounts.personal.rows import declared, rows_naming, rows_of
from eduadapt.accounts.services.throttle import target_of
from eduadapt.jobs.models import Job
from eduadapt.registry import Personal, declare_personal, erasure_listeners


def _wrong_passwords(person: Person) -> Q:
    return Q(target=target_of(person.user.username)) if person.user else Q()


class _Reader(Signer):
    """Reads a session without checking its signature, which for a whole site's would take most of a page's time."""

    def unsign(self, signed_value: str) -> str:
        return signed_value.partition(self.sep)[0]


def _sessions(person: Person) -> Q:
    if person.user is None:
        return Q()
    read, user_id = _Reader().unsign_object, str(person.user.pk)
    live = Session.objects.filter(expire_date__gt=timezone.now()).values_list("pk", "session_data")
    return Q(pk__in=[key for key, data in live.iterator() if read(data).get(SESSION_KEY) == user_id])


def _entry(entry: AuditEntry, is_own: bool) -> dict[str, object]:
    """Other details may name who acted, or give a mark that is not released."""
    is_of_account = entry.action == AuditEntry.Action.ACCOUNT_CHANGED
    return {"detail": entry.detail} if is_of_account or not (is_own or entry.action == entry.Action.CODE_USED) else {}


declare_personal(
    "accounts",
    nobody="SiteSettings",
    User=Personal(secret="password", title=_("account"), found_by="name username email"),
    Learner=Personal(by="user", title=_("learner"), found_by="name"),
    ExternalId=Personal(by="learner", title=_("student numbers and other ids"), found_by="value"),
    SignInCode=Personal(by="user", along="issued_by", secret="seed digest", title=_("sign-in codes")),
    FailedTry=Personal(also=_wrong_passwords, secret="target address", title=_("wrong passwords")),
    AuditEntry=Personal(by="actor", about="subject learner", secret="actor_name detail", describe=_entry),
)
declare_personal("jobs", nobody="Installation Worker", Job=Personal(names_in="error cause"))
declare_personal("auth", nobody="Group Permission")
declare_personal("contenttypes", nobody="ContentType")
declare_personal("sessions", Session=Personal(also=_sessions, secret="session_key session_data"))
declare_personal(
    "admin",
    LogEntry=Personal(by="user", secret="object_id object_repr change_message", title=_("changes in Django admin")),
)
declare_personal(
    "account",
    EmailAddress=Personal(by="user", title=_("e-mail addresses")),
    EmailConfirmation=Personal(by="email_address", secret="key", title=_("e-mail confirmations")),
)
declare_personal("mfa", Authenticator=Personal(by="user", secret="data", title=_("second factors")))
declare_personal(
    "socialaccount",
    nobody="SocialApp",
    SocialAccount=Personal(by="user", title=_("single sign-on")),
    SocialToken=Personal(by="account", secret="token token_secret", title=_("single sign-on tokens")),
)


def _clear_audit_log(person: Person) -> None:
    """Entries stay, to show what was done. Those about a namesake keep their text."""
    entries, acted = AuditEntry.objects.all(), rows_naming(person, AuditEntry, "actor")
    usernames = list(acted.order_by().values_list("actor_name", flat=True).distinct())
    strike(entries.filter(action=AuditEntry.Action.CODE_USED), "detail", usernames)
    strike(entries.filter(subject=None, learner=None), "detail", person.telling_names)
    acted.update(actor_name=ERASED)
    rows_naming(person, AuditEntry, "subject learner").update(subject_name=ERASED, detail="")


def _clear_references(person: Person) -> None:
    """Django admin's log and the jobs point to rows by their ids, as text."""
    logged = set(LogEntry.objects.values_list("content_type", flat=True).order_by().distinct())
    for model in declared():
        kind, ids = ContentType.objects.get_for_model(model), rows_of(person, model, along=True).values_list("pk")
        if kind.pk in logged:
            LogEntry.objects.filter(content_type=kind, object_id__in=[str(pk) for (pk,) in ids]).delete()
        if isinstance(model._meta.pk, UUIDField):
            Job.objects.filter(subject__in=[str(pk) for (pk,) in ids]).delete()
    for text in ("object_repr", "change_message"):
        strike(LogEntry.objects.all(), text, person.telling_names)
    SessionStore.clear_expired()


erasure_listeners.extend([_clear_audit_log, _clear_references])
