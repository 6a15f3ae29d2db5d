"""Settings of the real workers that tests start."""

from eduadapt.jobs.kinds import register_job
from eduadapt.settings import *  # noqa: F403

JOB_LEASE_SECONDS = 3

register_job("long", "tests.jobs.handlers.hold_until_released", queue="long")
register_job("short", "tests.jobs.handlers.hold_until_released", queue="short")
register_job("failing", "tests.jobs.handlers.fail_quoting_data", queue="short")
