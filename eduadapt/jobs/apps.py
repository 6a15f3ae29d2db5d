from datetime import timedelta

from django.apps import AppConfig

from eduadapt.jobs.kinds import register_job


class JobsConfig(AppConfig):
    name = "eduadapt.jobs"

    def ready(self) -> None:
        register_job("jobs.prune", "eduadapt.jobs.sweeping.prune", queue="short", every=timedelta(days=1))
        register_job("jobs.catch_up", "eduadapt.jobs.catching_up.catch_up", every=timedelta(days=1))
