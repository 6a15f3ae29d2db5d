"""Where the data lives and how the site is reached."""

import logging
import os
from pathlib import Path
from urllib.parse import urlsplit

import environ
import platformdirs
from django.core.exceptions import ImproperlyConfigured
from django.utils.functional import SimpleLazyObject

from eduadapt.home import secret_key as _secret_key
from eduadapt.settings.environment import demo_port as _demo_port
from eduadapt.settings.environment import env as _env

# The arrays are small and the processes many, so threads inside NumPy only compete.
for _name in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
    os.environ.setdefault(_name, "1")

DEBUG = False

IS_DEMO = bool(_demo_port)

_home = Path(os.environ.get("EDUADAPT_HOME") or platformdirs.user_data_dir("eduadapt", appauthor=False))
EDUADAPT_HOME = _home.expanduser().resolve() / (f"demo-{int(_demo_port)}" if IS_DEMO else "")
MEDIA_ROOT = EDUADAPT_HOME / "media"
SECRET_KEY = _env.get("EDUADAPT_SECRET_KEY") or SimpleLazyObject(lambda: _secret_key(EDUADAPT_HOME))

# Browsers share a host's cookies between its ports.
_cookie_prefix = f"eduadapt_demo{_demo_port}" if IS_DEMO else "eduadapt"
SESSION_COOKIE_NAME = f"{_cookie_prefix}_session"
CSRF_COOKIE_NAME = f"{_cookie_prefix}_csrf"

if _env.get("DATABASE_URL"):
    _database = environ.Env.db_url_config(_env["DATABASE_URL"])
else:
    _database = {"ENGINE": "django.db.backends.sqlite3", "NAME": EDUADAPT_HOME / "eduadapt.sqlite3"}
if _database.get("ENGINE") == "django.db.backends.sqlite3":
    _database["OPTIONS"] = {
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
        # A transaction that begins as a reader fails at once, whatever the timeout, if it meets another writer.
        "transaction_mode": "IMMEDIATE",
        "timeout": 30,
    }
elif _database.get("ENGINE") == "django.db.backends.postgresql":
    _database["OPTIONS"] = {"connect_timeout": 5, **_database.get("OPTIONS", {})}
else:
    raise ImproperlyConfigured("DATABASE_URL must look like postgres://USER:PASSWORD@HOST/NAME.")
DATABASES = {"default": {"CONN_MAX_AGE": None, "CONN_HEALTH_CHECKS": True, **_database}}

# For text files that are not Unicode.
CODE_PAGE = _env.get("EDUADAPT_CODE_PAGE", "cp1252")

REDIS_URL = _env.get("REDIS_URL", "")
JOB_LEASE_SECONDS = 20
NIGHT_HOUR = 2

# The address that people type, when a proxy or a name stands before the server.
SITE_URL = _env.get("EDUADAPT_URL", "").rstrip("/")
# Set by `eduadapt serve` when it listens beyond this computer.
NETWORK_HOST = _env.get("EDUADAPT_NETWORK_HOST", "")
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
if SITE_URL:
    _site = urlsplit(SITE_URL)
    if _site.scheme not in ("http", "https") or not _site.hostname or _site.path:
        raise ImproperlyConfigured("EDUADAPT_URL must look like https://learn.example.org, with no path.")
    ALLOWED_HOSTS.append(_site.hostname)
    CSRF_TRUSTED_ORIGINS = [f"{_site.scheme}://{_site.netloc.lower()}"]
    if _site.scheme == "https":
        SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
        SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
        SECURE_HSTS_SECONDS = 30 * 24 * 3600
elif NETWORK_HOST:
    # A laptop's address and name change with the network. No link made from the host is ever sent to anyone else.
    ALLOWED_HOSTS = ["*"]


def _name_our_setting(record: logging.LogRecord) -> bool:
    """Django's advice on an unknown host names a setting that administrators do not have."""
    record.msg = str(record.msg).replace("You may need to add", "If it is yours, set EDUADAPT_URL, which adds")
    record.exc_info = None
    return True


LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "filters": {"name_our_setting": {"()": "django.utils.log.CallbackFilter", "callback": _name_our_setting}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    # Django would mail errors to administrators, and warn of every page not found.
    "loggers": {
        "django": {"handlers": [], "level": "WARNING"},
        "django.request": {"level": "ERROR"},
        "django.security.DisallowedHost": {"filters": ["name_our_setting"]},
    },
}
