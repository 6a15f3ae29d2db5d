from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class SequencesConfig(AppConfig):
    name = "sequences"
    verbose_name = _("Questionnaires and studies")

    def ready(self) -> None:
        from eduadapt import registry

        registry.demo_builders.append("sequences.demo.build")
