from django.contrib import admin

from eduadapt.admin_base import HistoryAdmin
from feedback.admin.learning import LearntAdmin
from feedback.models import ConceptLinks, OntologyFile

admin.site.register(ConceptLinks, LearntAdmin)


@admin.register(OntologyFile)
class OntologyFileAdmin(HistoryAdmin):
    list_display = ["name", "concepts", "is_published", "added_at"]
    search_fields = ["name"]
