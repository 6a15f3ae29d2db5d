from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class PortraitsConfig(AppConfig):
    name = "eduadapt.portraits"
    verbose_name = _("Portraits and early warning")

    def ready(self) -> None:
        from eduadapt import registry

        registry.course_tabs["portraits"] = registry.CourseTab(label=_("Progress"), route="portraits:attention")
        registry.fact_sources.append("eduadapt.portraits.queries.tables.imported_facts")
