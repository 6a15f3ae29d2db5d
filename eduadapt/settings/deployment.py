"""Where the data lives and how the site is reached."""

import os
import re
from pathlib import Path

import platformdirs
from django.core.exceptions import ImproperlyConfigured
from django.utils.functional import SimpleLazyObject

from eduadapt.home import secret_key as _secret_key
from eduadapt.settings import databases as _databases
from eduadapt.settings import parsing as _parsing
from eduadapt.settings.environment import demo_port as _demo_port
from eduadapt.settings.environment import env as _env

# The arrays are small and the processes many, so threads inside NumPy only compete.
for _name in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
    os.environ.setdefault(_name, "1")

DEBUG = False

IS_DEMO = bool(_demo_port)

_home = Path(os.environ.get("EDUADAPT_HOME") or platformdirs.user_data_dir("eduadapt", appauthor=False))
EDUADAPT_HOME = _home.expanduser().resolve() / (f"demo-{int(_demo_port)}" if IS_DEMO else "")
MEDIA_ROOT = Path(_env.get("EDUADAPT_MEDIA") or EDUADAPT_HOME / "media").expanduser().resolve()
if EDUADAPT_HOME.is_relative_to(MEDIA_ROOT):
    raise ImproperlyConfigured("EDUADAPT_MEDIA needs a folder of its own, which does not hold EDUADAPT_HOME.")
# A shared folder lies outside the private data folder.
FILE_UPLOAD_PERMISSIONS, FILE_UPLOAD_DIRECTORY_PERMISSIONS = 0o600, 0o700
STORAGES = {
    "default": {
        "BACKEND": _env.get("EDUADAPT_STORAGE") or "eduadapt.whole_files.WholeFileStorage",
        "OPTIONS": _parsing.storage_options(_env.get("EDUADAPT_STORAGE_OPTIONS") or "{}"),
    },
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
SECRET_KEY = _parsing.secret_key(_env.get("EDUADAPT_SECRET_KEY", "")) or SimpleLazyObject(
    lambda: _secret_key(EDUADAPT_HOME)
)

# Browsers share a host's cookies between its ports.
_cookie_prefix = f"eduadapt_demo{_demo_port}" if IS_DEMO else "eduadapt"
SESSION_COOKIE_NAME = f"{_cookie_prefix}_session"
CSRF_COOKIE_NAME = f"{_cookie_prefix}_csrf"

DATABASES = {"default": _databases.database(_env.get("DATABASE_URL", ""), EDUADAPT_HOME)}

# For text files that are not Unicode.
CODE_PAGE = _parsing.code_page(_env.get("EDUADAPT_CODE_PAGE") or "cp1252")

REDIS_URL = _parsing.redis_address(
    _env.get("REDIS_URL", ""), is_on_sqlite=DATABASES["default"]["ENGINE"] == _databases.SQLITE
)
JOB_LEASE_SECONDS = 20
NIGHT_HOUR = _parsing.night_hour(_env.get("EDUADAPT_NIGHT_HOUR") or "2")

# The address that people type, when a proxy or a name stands before the server.
SITE_URL = _env.get("EDUADAPT_URL", "").rstrip("/")
# Set by `eduadapt serve` when it listens beyond this computer.
NETWORK_HOST = _env.get("EDUADAPT_NETWORK_HOST", "")
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
# Only these may say whose request they pass on.
PROXIES = _parsing.proxies(_env.get("EDUADAPT_PROXIES", ""))
if SITE_URL:
    _site = _parsing.site_address(SITE_URL)
    ALLOWED_HOSTS.append(re.sub(r":\d*$", "", _site.netloc))
    CSRF_TRUSTED_ORIGINS = [f"{_site.scheme}://{_site.netloc}"]
    if _site.scheme == "https":
        PROXIES = PROXIES or ["127.0.0.1", "::1"]
        SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
        SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
        SECURE_REDIRECT_EXEMPT = ["^healthz$"]
        SECURE_HSTS_SECONDS = 30 * 24 * 3600
        # HSTS for subdomains, and preloading, would bind the institution's other sites, which are not ours to bind.
        SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]
elif NETWORK_HOST:
    # A laptop's address and name change with the network. No link made from the host is ever sent to anyone else.
    ALLOWED_HOSTS = ["*"]
