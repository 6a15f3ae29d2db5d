"""Calls to a platform's services, with every failure put in words for a teacher."""

import json
from collections.abc import Iterator
from typing import Any
from urllib.parse import urljoin, urlsplit

import requests
from django.utils.html import strip_tags
from django.utils.translation import gettext as _
from lti_tool.models import LtiDeployment
from pylti1p3.exception import LtiServiceException
from pylti1p3.service_connector import ServiceConnector

from eduadapt import limits
from eduadapt.lti.claims import is_private_enough, tidy
from eduadapt.lti.keys import HEADERS, TIMEOUT_SECONDS, credentials

# Moodle answers 409 to a second score within one second. Canvas's throttle answers 403 or 429.
PASSING = {401, 408, 409, 429}
# In seconds, before a platform that has failed is tried again.
SHORTEST_WAIT, LONGEST_WAIT = 60, 3600


class PlatformError(Exception):
    """Nothing can be done with the platform for now."""


class RefusalError(PlatformError):
    """The platform works, but will not take this one request."""


class _Session(requests.Session):
    """PyLTI1p3 sets no timeouts. And a redirect would turn a POST into a GET, whose success would pass for its own."""

    def request(self, *args: Any, **kwargs: Any) -> requests.Response:
        kwargs |= {"timeout": TIMEOUT_SECONDS, "allow_redirects": False}
        try:
            return super().request(*args, **kwargs)
        except requests.RequestException as error:
            raise PlatformError(_("The platform could not be reached.")) from error


class Client:
    """For one short run, which its access tokens outlast."""

    def __init__(self, deployment: LtiDeployment) -> None:
        self._is_active = deployment.is_active and deployment.registration.is_active
        self._session = _Session()
        self._session.headers.update(HEADERS)
        self._connector = ServiceConnector(credentials(deployment.registration), self._session)

    def __enter__(self) -> "Client":
        return self

    def __exit__(self, *error: object) -> None:
        self._session.close()

    def post(self, url: str, scope: str, media_type: str, body: dict[str, Any]) -> None:
        self._call("POST", url, scope, {"Content-Type": media_type}, json.dumps(body))

    def pages(self, url: str, scope: str, media_type: str) -> Iterator[Any]:
        """PyLTI1p3 would put the next page's address in lower case, and misses `rel=next` without quotes."""
        origin, seen = urlsplit(url)[:2], set[str]()
        while url not in seen and len(seen) < limits.MAX_PLATFORM_MEMBERS and urlsplit(url)[:2] == origin:
            seen.add(url)
            response = self._call("GET", url, scope, {"Accept": media_type})
            try:
                yield response.json()
            except ValueError as error:
                raise unreadable() from error
            if "next" not in response.links:
                return
            url = urljoin(url, response.links["next"]["url"])
        raise unreadable()

    def _call(self, method: str, url: str, scope: str, headers: dict[str, str], body: str = "") -> requests.Response:
        if not self._is_active:
            raise PlatformError(_("Your administrator has switched this platform off."))
        if not is_private_enough(url):
            raise PlatformError(_("The platform gave an address without HTTPS. Please tell your administrator."))
        headers["Authorization"] = f"Bearer {self._token(scope)}"
        response = self._session.request(method, url, headers=headers, data=body or None)
        status = response.status_code
        if 200 <= status < 300:
            return response
        if not 400 <= status < 500 or status in PASSING or "rate limit" in response.text.lower():
            raise _out_of_order(response)
        if status == 404:
            raise RefusalError(_("The platform no longer has this. It may have been deleted there."))
        raise RefusalError(_("The platform refused: %(reason)s") % {"reason": _reason(response)})

    def _token(self, scope: str) -> str:
        try:
            return self._connector.get_access_token([scope])
        except LtiServiceException as error:
            if error.response.status_code not in (400, 401, 403):
                raise _out_of_order(error.response) from error
            words = _("The platform does not let EduAdapt in (%(reason)s). Ask your administrator to check its set-up.")
            raise PlatformError(words % {"reason": _reason(error.response)}) from error
        except (ValueError, KeyError, TypeError) as error:
            raise unreadable() from error


def unreadable() -> PlatformError:
    return PlatformError(_("The platform's answer could not be read."))


def _out_of_order(response: requests.Response) -> PlatformError:
    return PlatformError(_("The platform is busy or out of order (error %(code)d).") % {"code": response.status_code})


def _reason(response: requests.Response) -> str:
    """Canvas and OAuth give their reasons in JSON, and Moodle in the status line."""
    try:
        body = response.json()
        reason = body["errors"]["message"] if "errors" in body else body.get("error_description") or body["error"]
    except (ValueError, KeyError, TypeError, AttributeError):
        reason = response.reason
    return strip_tags(tidy(reason, 200)) or str(response.status_code)
