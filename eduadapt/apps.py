from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _

from eduadapt import database_quirks, registry


class BaseConfig(AppConfig):
    name = "eduadapt"

    def ready(self) -> None:
        database_quirks.install()
        purpose = _("See whether background work is running, and what has failed.")
        registry.chores.append(registry.Chore(purpose, _("Jobs"), "admin:jobs_job_changelist"))
