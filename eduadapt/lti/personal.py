"""What launches, rosters and grades store about people, in django-lti's tables and in ours."""

from django.db.models import Q
from django.utils.translation import gettext_lazy as _
from lti_tool.models import LtiUser

from eduadapt.accounts.personal.people import Person
from eduadapt.registry import Personal, declare_personal


def _identities(person: Person) -> Q:
    """django-lti would keep the row when its account goes."""
    return Q(auth_user__in=[person.user] if person.user else [])


def _unfinished_launches(person: Person) -> Q:
    known = LtiUser.objects.filter(_identities(person))
    return Q(pk__in=[]) | Q.create(
        [Q(sub=each.sub, context__deployment__registration=each.registration_id) for each in known], Q.OR
    )


declare_personal(
    "lti",
    nobody="Column",
    Launch=Personal(by="user", also=_unfinished_launches, secret="id nonce frame reply", title=_("recent launches")),
    CourseLink=Personal(by="linked_by", title=_("courses linked to a platform")),
    Grade=Personal(by="learner", title=_("grades sent to a platform")),
)
declare_personal(
    "lti_tool",
    nobody="Key LtiRegistration LtiPlatformInstance LtiDeployment LtiResourceLink LtiLineItem",
    LtiUser=Personal(by="auth_user", also=_identities, title=_("identities on a platform")),
    LtiContext=Personal(by="members", title=_("courses on a platform")),
    LtiMembership=Personal(by="user", title=_("roles on a platform")),
)
