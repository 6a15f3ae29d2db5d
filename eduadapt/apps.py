from typing import Any

from django.apps import AppConfig
from django.db.backends.signals import connection_created
from django.utils.translation import gettext_lazy as _

from eduadapt import registry


class BaseConfig(AppConfig):
    name = "eduadapt"

    def ready(self) -> None:
        connection_created.connect(_keep_alive)
        purpose = _("See whether background work is running, and what has failed.")
        registry.chores.append(registry.Chore(purpose, _("Jobs"), "admin:jobs_job_changelist"))


def _keep_alive(connection: Any, **signal: Any) -> None:
    """PostgreSQL would keep the locks of a machine that lost its power for two hours. Poolers refuse these options
    in the connection's own settings."""
    if connection.vendor == "postgresql":
        connection.connection.execute(
            "SET tcp_keepalives_idle = 30; SET tcp_keepalives_interval = 10; SET tcp_keepalives_count = 3"
        )
