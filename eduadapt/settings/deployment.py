"""Where the data lives and how the site is reached."""

from pathlib import Path

import environ
import platformdirs

_env = environ.Env()

EDUADAPT_HOME = Path(_env.str("EDUADAPT_HOME", "") or platformdirs.user_data_dir("eduadapt"))
IS_DEMO = False
DEBUG = False
SECRET_KEY = _env.str("EDUADAPT_SECRET_KEY", "")
ALLOWED_HOSTS = ["localhost", "127.0.0.1"]
DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": EDUADAPT_HOME / "eduadapt.sqlite3"}}
JOB_LEASE_SECONDS = 20
