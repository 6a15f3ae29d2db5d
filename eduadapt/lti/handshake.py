"""The two halves of a launch: we ask the platform who has come, and it answers with a signed token.

django-lti's views keep nonces in one process's cache, take one more than once, and need a cookie that crosses sites.
Here the state is signed instead of stored, and its nonce is the hash of a secret in a cookie of the same site.
"""

import hashlib
from dataclasses import dataclass
from urllib.parse import urlencode

from django.core import signing
from django.core.exceptions import PermissionDenied
from django.http import QueryDict
from django.utils.translation import gettext as _
from lti_tool.models import LtiRegistration

from eduadapt.lti.claims import Message, tidy

SALT = "eduadapt.lti.state"


@dataclass(frozen=True)
class Proof:
    platform: LtiRegistration
    message: Message
    nonce: str
    frame: str


def digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


def platform_asking(asked: QueryDict) -> LtiRegistration:
    """The client id is optional, so an issuer with one registration needs none."""
    found = LtiRegistration.objects.active().filter(issuer=tidy(asked.get("iss"), 255))
    if asked.get("client_id"):
        found = found.filter(client_id=tidy(asked["client_id"], 255))
    if len(found) != 1 or not asked.get("login_hint"):
        raise unknown_platform()
    return found[0]


def question_url(platform: LtiRegistration, asked: QueryDict, *, nonce: str, frame: str, answer_to: str) -> str:
    query = {
        "scope": "openid",
        "response_type": "id_token",
        "response_mode": "form_post",
        "prompt": "none",
        "client_id": platform.client_id,
        "redirect_uri": answer_to,
        "state": signing.dumps([platform.pk, nonce, frame], salt=SALT),
        "nonce": nonce,
        **{name: asked[name] for name in ("login_hint", "lti_message_hint") if name in asked},
    }
    return f"{platform.auth_url}{'&' if '?' in platform.auth_url else '?'}{urlencode(query)}"


def expired() -> PermissionDenied:
    return PermissionDenied(_("This link has expired or was used already. Open it again from your course's page."))


def unknown_platform() -> PermissionDenied:
    return PermissionDenied(_("This platform is not connected to EduAdapt. Please tell your administrator."))
