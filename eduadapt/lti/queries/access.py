"""Fetch launches and links for a visitor."""

from datetime import timedelta
from uuid import UUID

from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.utils import timezone
from django.utils.crypto import constant_time_compare
from lti_tool.models import LtiUser

from eduadapt.accounts.models import User
from eduadapt.lti.claims import Message
from eduadapt.lti.handshake import digest, expired
from eduadapt.lti.models import CourseLink, Launch

# Time for a teacher to sign in, link a course and choose work.
LAUNCH_LASTS = timedelta(hours=1)
# A platform's course brings no dates. When its term ends it stops listing its students, who have not left.
QUIET_AFTER = timedelta(days=30)


def cookie_name(nonce: str) -> str:
    """One for each launch, since a student may open two links at once."""
    return f"eduadapt_lti_{nonce[:12]}"


def recent_launches() -> QuerySet[Launch]:
    return Launch.objects.filter(at__gt=timezone.now() - LAUNCH_LASTS)


def launch_for(request: HttpRequest, launch_id: UUID) -> tuple[Launch, Message]:
    """Only the browser that brought the token knows the id, and only the one that asked for it has the cookie."""
    launch = recent_launches().select_related("context__deployment__registration").filter(pk=launch_id).first()
    if launch is None or launch.claims is None or launch.user_id not in (None, request.user.pk):
        raise expired()
    if not constant_time_compare(digest(request.COOKIES.get(cookie_name(launch.nonce), "")), launch.nonce):
        raise expired()
    return launch, Message(launch.claims)


def own_launch(request: HttpRequest, launch_id: UUID) -> tuple[Launch, Message]:
    """One that has been tied to the signed-in account."""
    launch, message = launch_for(request, launch_id)
    if launch.user_id is None:
        raise expired()
    return launch, message


def links() -> QuerySet[CourseLink]:
    return CourseLink.objects.filter(course__deleted_at=None).select_related(
        "course", "context__deployment__registration"
    )


def links_in_use() -> QuerySet[CourseLink]:
    return links().filter(
        Q(course__ends_on=None) | Q(course__ends_on__gte=timezone.localdate()),
        used_on__gt=timezone.localdate() - QUIET_AFTER,
        context__deployment__is_active=True,
        context__deployment__registration__is_active=True,
    )


def link_of(launch: Launch) -> CourseLink | None:
    return links().filter(context=launch.context_id).first()


def account_of(launch: Launch) -> User | None:
    platform = launch.context.deployment.registration_id
    return User.objects.filter(lti_users__registration=platform, lti_users__sub=launch.sub).first()


def platform_accounts() -> QuerySet[User]:
    return User.objects.filter(lti_users__isnull=False)


def platforms_of(user: User) -> list[str]:
    return list(LtiUser.objects.filter(auth_user=user).values_list("registration__name", flat=True))
