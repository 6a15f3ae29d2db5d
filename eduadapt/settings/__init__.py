"""Django settings. What an administrator may change comes from the environment: see docs/administrator/running.md."""

from eduadapt.settings.deployment import *  # noqa: F403
from eduadapt.settings.logs import *  # noqa: F403
from eduadapt.settings.mail import *  # noqa: F403
from eduadapt.settings.sign_in import *  # noqa: F403
from eduadapt.settings.site import *  # noqa: F403
