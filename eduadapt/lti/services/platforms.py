"""Register a platform."""

from django.db import transaction
from lti_tool.models import Key, LtiDeployment, LtiRegistration

from eduadapt.accounts.models import User
from eduadapt.accounts.services import audit


def make_key() -> None:
    """A platform may fetch our keys as soon as it is given their address, before it is registered here."""
    if not Key.objects.active().exists():
        Key.objects.generate()


@transaction.atomic
def save_platform(administrator: User, platform: LtiRegistration, deployment_ids: list[str]) -> None:
    """A deployment that is left out is switched off, and keeps its courses."""
    make_key()
    platform.save()
    platform.deployments.update(is_active=False)
    for each in deployment_ids:
        LtiDeployment.objects.update_or_create(registration=platform, deployment_id=each, defaults={"is_active": True})
    detail = f"Platform {platform}: {platform.issuer}, client {platform.client_id}, active: {platform.is_active}"
    audit.record(administrator, audit.Action.SETTING_CHANGED, [None], detail)
