"""The two halves of a launch: we ask the platform who has come, and it answers with a signed token.

django-lti's views keep nonces in one process's cache, take one more than once, and need a cookie that crosses sites.
Here the state is signed instead of stored, and its nonce is the hash of a secret in a cookie of the same site.
"""

import hashlib
from dataclasses import dataclass
from datetime import timedelta
from functools import cache
from typing import Any
from urllib.parse import urlencode

import jwt
from django.core import signing
from django.core.exceptions import PermissionDenied
from django.http import QueryDict
from django.utils.translation import gettext as _
from lti_tool.models import LtiRegistration
from pylti1p3.exception import LtiException
from pylti1p3.message_validators.deep_link import DeepLinkMessageValidator
from pylti1p3.message_validators.resource_message import ResourceMessageValidator

from eduadapt.lti.claims import LTI, Message, is_private_enough, tidy
from eduadapt.lti.client import HEADERS, TIMEOUT_SECONDS

STATE_LASTS = timedelta(minutes=10)
CLOCKS_MAY_DIFFER_BY = timedelta(minutes=1)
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
        raise _unknown_platform()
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


def check_answer(answer: QueryDict) -> Proof:
    try:
        platform_id, nonce, frame = signing.loads(answer.get("state", ""), salt=SALT, max_age=STATE_LASTS)
    except signing.BadSignature:
        raise expired() from None
    platform = LtiRegistration.objects.active().filter(pk=platform_id).first()
    if platform is None:
        raise _unknown_platform()
    if "error" in answer:
        raise PermissionDenied(_("The platform did not confirm who you are. Reload its page, and try again."))
    claims = _verified(answer.get("id_token", ""), platform)
    is_ours_alone = claims["aud"] in (platform.client_id, [platform.client_id])
    if claims["nonce"] != nonce or not is_ours_alone or claims.get("azp", platform.client_id) != platform.client_id:
        raise _not_genuine()
    return Proof(platform, _complete(Message(claims)), nonce, frame)


def _verified(token: str, platform: LtiRegistration) -> dict[str, Any]:
    try:
        return jwt.decode(
            token,
            _keys(platform.keyset_url).get_signing_key_from_jwt(token),
            algorithms=["RS256"],
            audience=platform.client_id,
            issuer=platform.issuer,
            leeway=CLOCKS_MAY_DIFFER_BY,
            options={"require": ["exp", "iat", "nonce"]},
        )
    except (jwt.ExpiredSignatureError, jwt.ImmatureSignatureError):
        raise expired() from None
    except (jwt.PyJWKClientConnectionError, OSError, ValueError):
        raise PermissionDenied(_("The platform's keys could not be fetched. Try again in a minute.")) from None
    except (jwt.PyJWTError, TypeError):
        raise _not_genuine() from None


@cache
def _keys(url: str) -> jwt.PyJWKClient:
    """A class that arrives together costs one fetch. An unknown key, as after a rotation, causes another."""
    return jwt.PyJWKClient(url, headers=HEADERS, timeout=TIMEOUT_SECONDS)


def _complete(message: Message) -> Message:
    try:
        kinds = (ResourceMessageValidator(), DeepLinkMessageValidator())
        if not any(kind.can_validate(message.claims) and kind.validate(message.claims) for kind in kinds):
            raise LtiException("Unknown message type")
        ids = (message.claims["sub"], message.claims.get(f"{LTI}deployment_id"))
        if not all(isinstance(each, str) and 0 < len(each) <= 255 for each in ids):
            raise LtiException("Bad user or deployment id")
        if message.is_deep_linking and not is_private_enough(str(message.deep_linking.get("deep_link_return_url"))):
            raise LtiException("Bad return address")
    except (LtiException, AttributeError, ValueError) as error:
        raise PermissionDenied(_("The platform's message is incomplete: %(fault)s.") % {"fault": error}) from None
    return message


def expired() -> PermissionDenied:
    return PermissionDenied(_("This link has expired or was used already. Open it again from your course's page."))


def _not_genuine() -> PermissionDenied:
    return PermissionDenied(_("This request was not signed by the platform for EduAdapt, so it was refused."))


def _unknown_platform() -> PermissionDenied:
    return PermissionDenied(_("This platform is not connected to EduAdapt. Please tell your administrator."))
