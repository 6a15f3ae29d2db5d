"""Take a platform's launch in, and let its person through."""

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.utils.translation import gettext as _
from lti_tool.models import LtiContext, LtiDeployment

from eduadapt.accounts.models import User
from eduadapt.lti.claims import LTI, Member, Role, tidy
from eduadapt.lti.handshake import Proof, expired
from eduadapt.lti.models import Launch
from eduadapt.lti.queries.access import links
from eduadapt.lti.services.accounts import account_for
from eduadapt.lti.services.members import leave


def accept(proof: Proof) -> Launch:
    message, course = proof.message, proof.message.part(f"{LTI}context")
    # An unknown deployment is kept, switched off, for the administrator's page to name.
    deployment = LtiDeployment.objects.get_or_create(
        registration=proof.platform, deployment_id=message.claims[f"{LTI}deployment_id"]
    )[0]
    if not deployment.is_active:
        words = _("Your administrator has not yet allowed this installation. Its deployment ID is %(id)s.")
        raise PermissionDenied(words % {"id": deployment.deployment_id})
    if not course.get("id"):
        raise PermissionDenied(_("Open EduAdapt from inside a course."))
    with transaction.atomic():
        context = LtiContext.objects.get_or_create(
            deployment=deployment,
            id_on_platform=tidy(course["id"], 255),
            defaults={"title": tidy(course.get("title") or course.get("label"), 150)},
        )[0]
        fields = {"context": context, "sub": message.member.sub, "claims": message.claims, "frame": proof.frame}
        launch, is_new = Launch.objects.get_or_create(nonce=proof.nonce, defaults=fields)
    if not is_new:
        raise expired()
    if message.member.role == Role.NONE:
        finish(launch)
        if link := links().filter(context=context).first():
            leave(link, [launch.sub])
        raise PermissionDenied(_("Only this course's students, teachers and teaching assistants can open EduAdapt."))
    if message.is_deep_linking and not message.member.teaches:
        finish(launch)
        raise PermissionDenied(_("Only teachers can add work to the course."))
    return launch


@transaction.atomic
def identify(launch: Launch, member: Member) -> User:
    """From here on the launch works only for this account, and signs nobody in again."""
    user = launch.user = account_for(launch.context.deployment.registration, member)
    launch.save(update_fields=["user"])
    return user


def finish(launch: Launch) -> None:
    launch.claims = None
    launch.save(update_fields=["claims", "reply"])
