"""A platform's keys and ours."""

from functools import cache
from typing import Any

import jwt
from cryptography.hazmat.primitives.serialization import load_pem_private_key
from lti_tool.models import LtiRegistration

TIMEOUT_SECONDS = 15
# Canvas turns away requests that name no agent.
HEADERS = {"User-Agent": "EduAdapt"}


@cache
def keys_at(url: str) -> jwt.PyJWKClient:
    """A class that arrives together costs one fetch. An unknown key, as after a rotation, causes another."""
    return jwt.PyJWKClient(url, headers=HEADERS, timeout=TIMEOUT_SECONDS)


def credentials(platform: LtiRegistration) -> Any:
    registration = platform.to_registration()
    return registration.set_tool_private_key(_loaded(registration.get_tool_private_key()))


@cache
def _loaded(pem: str) -> Any:
    """PyJWT would check the key anew for each signature, which costs many times the signing."""
    return load_pem_private_key(pem.encode(), password=None)
