"""Outgoing mail, which is off until an administrator names a server. See docs/administrator/sign-in.md."""

from email.utils import parseaddr
from urllib.parse import urlsplit

import environ
from django.core.exceptions import ImproperlyConfigured

from eduadapt.settings.environment import env as _env

_PORTS = {"smtp": 25, "smtp+tls": 587, "smtp+ssl": 465}


def _mail_settings(url: str) -> dict[str, object]:
    try:
        server = urlsplit(url)
        port = server.port or _PORTS.get(server.scheme)
    except ValueError:
        port = None
    if not port or server.scheme not in _PORTS or not server.hostname:
        raise ImproperlyConfigured(
            "EDUADAPT_MAIL_URL must look like smtp+tls://USER:PASSWORD@HOST:587, or begin with smtp+ssl:// or smtp://."
            " In the password, write / as %2F, # as %23 and ? as %3F."
        )
    if server.scheme == "smtp" and server.password:
        raise ImproperlyConfigured("EDUADAPT_MAIL_URL would send its password unencrypted. Begin it with smtp+tls://.")
    if "@" not in parseaddr(_env.get("EDUADAPT_MAIL_FROM", ""))[1]:
        raise ImproperlyConfigured("Mail needs EDUADAPT_MAIL_FROM, such as 'EduAdapt <learn@example.org>'.")
    if not _env.get("EDUADAPT_URL"):
        raise ImproperlyConfigured("Mail needs EDUADAPT_URL, the address that its links lead to.")
    return {
        **environ.Env.email_url_config(url),
        "EMAIL_PORT": port,
        "DEFAULT_FROM_EMAIL": _env["EDUADAPT_MAIL_FROM"],
    }


HAS_MAIL = bool(_env.get("EDUADAPT_MAIL_URL"))
EMAIL_TIMEOUT = 10
if HAS_MAIL:
    globals().update(_mail_settings(_env["EDUADAPT_MAIL_URL"]))
