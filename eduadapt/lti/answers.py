"""Check the signed token that ends a handshake. Imported at the first launch, since it loads PyJWT and PyLTI1p3."""

from datetime import timedelta
from typing import Any

import jwt
from django.core import signing
from django.core.exceptions import PermissionDenied
from django.http import QueryDict
from django.utils.translation import gettext as _
from lti_tool.models import LtiRegistration
from pylti1p3.exception import LtiException
from pylti1p3.message_validators.deep_link import DeepLinkMessageValidator
from pylti1p3.message_validators.resource_message import ResourceMessageValidator

from eduadapt.lti.claims import LTI, Message, is_private_enough
from eduadapt.lti.handshake import SALT, Proof, expired, unknown_platform
from eduadapt.lti.keys import keys_at

STATE_LASTS = timedelta(minutes=10)
CLOCKS_MAY_DIFFER_BY = timedelta(minutes=1)


def check_answer(answer: QueryDict) -> Proof:
    try:
        platform_id, nonce, frame = signing.loads(answer.get("state", ""), salt=SALT, max_age=STATE_LASTS)
    except signing.BadSignature:
        raise expired() from None
    platform = LtiRegistration.objects.active().filter(pk=platform_id).first()
    if platform is None:
        raise unknown_platform()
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
            keys_at(platform.keyset_url).get_signing_key_from_jwt(token),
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


def _not_genuine() -> PermissionDenied:
    return PermissionDenied(_("This request was not signed by the platform for EduAdapt, so it was refused."))
