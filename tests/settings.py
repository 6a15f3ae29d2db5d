"""The product's settings, on a throwaway folder. EDUADAPT_TEST_DATABASE=postgresql runs the suite on PostgreSQL."""

import atexit
import os
import shutil
import tempfile

from tests.ports import free_port

_on_postgresql = os.environ.get("EDUADAPT_TEST_DATABASE") == "postgresql"
for _name in ("DATABASE_URL", "REDIS_URL", "EDUADAPT_URL", "EDUADAPT_DEMO_PORT"):
    os.environ.pop(_name, None)
for _name in [name for name in os.environ if name.startswith(("EDUADAPT_MAIL_", "EDUADAPT_OIDC_"))]:
    del os.environ[_name]
_folder = tempfile.mkdtemp(prefix="eduadapt-tests-")
atexit.register(shutil.rmtree, _folder, ignore_errors=True)
os.environ["EDUADAPT_HOME"] = _folder
os.environ["EDUADAPT_SECRET_KEY"] = "only-for-tests-" * 4
if _on_postgresql:
    # The `postgresql` fixture starts a server on this port.
    os.environ["DATABASE_URL"] = f"postgres://postgres@127.0.0.1:{free_port()}/postgres"

from eduadapt.settings import *  # noqa: E402, F403
from eduadapt.settings import DATABASES  # noqa: E402

# Otherwise every test client would start by listing all static files.
WHITENOISE_AUTOREFRESH = True

if not _on_postgresql:
    # A file, unlike memory, locks between threads as the real database does.
    DATABASES["default"]["TEST"] = {"NAME": f"{_folder}/tests.sqlite3"}
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"
