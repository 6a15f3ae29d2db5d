"""Read what a platform says about a person and a launch."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any
from urllib.parse import urlsplit
from uuid import UUID

from lti_tool.lti_core.constants import AgsScope
from lti_tool.lti_core.utils import normalize_role
from lti_tool.models import LtiRegistration

LTI = "https://purl.imsglobal.org/spec/lti/claim/"
DEEP_LINKING = "https://purl.imsglobal.org/spec/lti-dl/claim/"
GRADES = "https://purl.imsglobal.org/spec/lti-ags/claim/endpoint"
ROSTER = "https://purl.imsglobal.org/spec/lti-nrps/claim/namesroleservice"
ROSTER_SCOPE = "https://purl.imsglobal.org/spec/lti-nrps/scope/contextmembership.readonly"
# The custom parameter that names an activity, by its lineage, so that links outlive a copy of the course on both sides.
ACTIVITY = "eduadapt_activity"
# Either membership#Role or membership/Role#SubRole. Roles in the institution or the system say nothing of this course.
COURSE_ROLE = re.compile(r"http://purl\.imsglobal\.org/vocab/lis/v2/membership(?:#(\w+)|/(\w+)#(\w+))")
MOODLE_PATHS = ("/mod/lti/auth.php", "/mod/lti/token.php", "/mod/lti/certs.php")


class Role(Enum):
    INSTRUCTOR = auto()
    ASSISTANT = auto()
    STUDENT = auto()
    NONE = auto()


def role_of(roles: Iterable[object]) -> Role:
    found = [match for role in roles if (match := COURSE_ROLE.fullmatch(normalize_role(str(role).strip())))]
    principal = {match[1] or match[2] for match in found}
    if "Instructor" in principal:
        return Role.ASSISTANT if any("TeachingAssistant" in (match[3] or "") for match in found) else Role.INSTRUCTOR
    return Role.STUDENT if "Learner" in principal else Role.NONE


def tidy(value: object, length: int) -> str:
    """Text that fits a column of either database."""
    return " ".join(str(value or "").replace("\0", "").split())[:length]


def is_moodle(platform: LtiRegistration) -> bool:
    return bool(platform.auth_url.endswith(MOODLE_PATHS[0]))


def is_private_enough(url: str) -> bool:
    """LTI asks for HTTPS, which only this computer may do without."""
    parts = urlsplit(url)
    return parts.scheme == "https" or (parts.scheme == "http" and parts.hostname in ("localhost", "127.0.0.1", "::1"))


@dataclass(frozen=True)
class Member:
    sub: str
    name: str
    email: str
    role: Role

    @classmethod
    def read(cls, sub: object, roles: Iterable[object], details: dict[str, Any]) -> "Member":
        name = details.get("name") or f"{details.get('given_name') or ''} {details.get('family_name') or ''}"
        return cls(str(sub), tidy(name, 150), tidy(details.get("email"), 254), role_of(roles))

    @property
    def teaches(self) -> bool:
        return self.role in (Role.INSTRUCTOR, Role.ASSISTANT)


@dataclass(frozen=True)
class Message:
    claims: dict[str, Any]

    def part(self, name: str) -> dict[str, Any]:
        """A claim that holds others. PHP writes an empty one as a list."""
        value = self.claims.get(name)
        return value if isinstance(value, dict) else {}

    @property
    def member(self) -> Member:
        return Member.read(self.claims["sub"], self.claims[f"{LTI}roles"], self.claims)

    @property
    def is_deep_linking(self) -> bool:
        return bool(self.claims[f"{LTI}message_type"] == "LtiDeepLinkingRequest")

    @property
    def deep_linking(self) -> dict[str, Any]:
        return self.part(f"{DEEP_LINKING}deep_linking_settings")

    @property
    def lineage(self) -> UUID | None:
        try:
            return UUID(str(self.part(f"{LTI}custom").get(ACTIVITY)))
        except ValueError:
            return None

    @property
    def roster_url(self) -> str:
        return self.part(ROSTER).get("context_memberships_url") or ""

    @property
    def columns_url(self) -> str:
        return self._granted("lineitems", AgsScope.QUERY_LINEITEMS)

    @property
    def column_url(self) -> str:
        return self._granted("lineitem", AgsScope.PUBLISH_SCORES)

    def _granted(self, address: str, scope: str) -> str:
        grades = self.part(GRADES)
        return (scope in (grades.get("scope") or []) and grades.get(address)) or ""
