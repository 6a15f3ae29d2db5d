import os
import tempfile

os.environ["EDUADAPT_HOME"] = tempfile.mkdtemp(prefix="eduadapt-tests-")
os.environ["EDUADAPT_SECRET_KEY"] = "only-for-tests"

from eduadapt.settings import *  # noqa: F403
