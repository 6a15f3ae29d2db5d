from django.contrib import admin

from curricula.models import ClaimCode, ProgrammeStudent, StoredTranscript, SubjectTally, TranscriptImport, Waiver
from eduadapt.admin_base import HistoryAdmin


@admin.register(ProgrammeStudent)
class ProgrammeStudentAdmin(HistoryAdmin):
    list_display = ["number", "name", "programme", "entry_year", "status"]
    list_select_related = ["programme"]
    search_fields = ["number", "name"]


@admin.register(TranscriptImport)
class TranscriptImportAdmin(HistoryAdmin):
    list_display = ["filename", "programme", "user", "published_at"]
    list_select_related = ["programme", "user"]
    search_fields = ["filename", "programme__title"]


@admin.register(StoredTranscript)
class StoredTranscriptAdmin(HistoryAdmin):
    list_select_related = ["student", "source"]
    search_fields = ["student__number", "student__name"]


@admin.register(SubjectTally)
class SubjectTallyAdmin(HistoryAdmin):
    list_display = ["subject", "attempts", "failures"]
    list_select_related = ["subject"]
    search_fields = ["subject__code"]


@admin.register(Waiver)
class WaiverAdmin(HistoryAdmin):
    list_display = ["student", "subject", "kind", "granted_by", "withdrawn_at"]
    list_select_related = ["student", "granted_by"]
    search_fields = ["student__number", "student__name", "subject"]


@admin.register(ClaimCode)
class ClaimCodeAdmin(HistoryAdmin):
    is_disposable = True
    list_select_related = ["student"]
    search_fields = ["student__number", "student__name"]
