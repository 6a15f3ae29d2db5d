from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class SequencesConfig(AppConfig):
    name = "sequences"
    verbose_name = _("Questionnaires and studies")

    def ready(self) -> None:
        from eduadapt import registry
        from eduadapt.jobs.kinds import register_job
        from sequences.services.analysing import ANALYSE

        registry.demo_builders.append("sequences.demo.build")
        register_job(ANALYSE, "sequences.tasks.analysing.analyse_series", queue="long")
