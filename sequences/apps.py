from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class SequencesConfig(AppConfig):
    name = "sequences"
    verbose_name = _("Questionnaires and studies")

    def ready(self) -> None:
        from eduadapt import registry
        from eduadapt.jobs.kinds import register_job
        from sequences.services.analysing import ANALYSE
        from sequences.services.steps import follow_results, move_student
        from sequences.services.studies import STUDY

        registry.activity_kinds[STUDY] = registry.ActivityKind(
            name=_("Study"),
            create_label=_("New study"),
            create_route="sequences:new_study",
            report_route="sequences:findings",
        )
        registry.result_listeners.append(follow_results)
        registry.learner_mergers.append(move_student)
        registry.demo_builders.append("sequences.demo.build")
        register_job(ANALYSE, "sequences.tasks.analysing.analyse_series", queue="long")
