"""The variables that the settings read."""

import os

# Set by `eduadapt demo`. A demo's data is thrown away, so it takes nothing from the real site's environment.
demo_port = os.environ.get("EDUADAPT_DEMO_PORT", "")
env = {} if demo_port else dict(os.environ)
