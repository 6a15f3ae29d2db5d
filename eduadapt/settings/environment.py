"""The variables that the settings read."""

import os
from difflib import get_close_matches

from django.core.exceptions import ImproperlyConfigured

PREFIX = "EDUADAPT_"
# Any other name with our prefix is a slip, which would otherwise leave a default in force unnoticed.
VARIABLES = [
    "DATABASE_URL",
    "REDIS_URL",
    "EDUADAPT_CODE_PAGE",
    "EDUADAPT_DEMO_PORT",
    "EDUADAPT_HOME",
    "EDUADAPT_MAIL_FROM",
    "EDUADAPT_MAIL_URL",
    "EDUADAPT_MEDIA",
    "EDUADAPT_NETWORK_HOST",
    "EDUADAPT_NIGHT_HOUR",
    "EDUADAPT_OIDC_CLIENT_ID",
    "EDUADAPT_OIDC_CLIENT_SECRET",
    "EDUADAPT_OIDC_ISSUER",
    "EDUADAPT_OIDC_NAME",
    "EDUADAPT_PROXIES",
    "EDUADAPT_SECRET_KEY",
    "EDUADAPT_STORAGE",
    "EDUADAPT_STORAGE_OPTIONS",
    "EDUADAPT_TEST_DATABASE",
    "EDUADAPT_URL",
]


def _refuse_unknown(name: str) -> None:
    if name.upper().startswith(PREFIX) and name not in VARIABLES:
        known = {each.removeprefix(PREFIX): each for each in VARIABLES}
        close = get_close_matches(name.upper().removeprefix(PREFIX), known, n=1)
        hint = f"Did you mean {known[close[0]]}?" if close else "See the settings in docs/administrator/running.md."
        raise ImproperlyConfigured(f"{name} is not a setting. {hint}")


# Set by `eduadapt demo`. A demo's data is thrown away, so it takes nothing from the real site's environment.
demo_port = os.environ.get("EDUADAPT_DEMO_PORT", "")
env = {} if demo_port else dict(os.environ)
for _name in env:
    _refuse_unknown(_name)
