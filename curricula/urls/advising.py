from django.urls import path

from curricula.views import student_accounts, students, transcripts

PROGRAMME, STUDENT = "programmes/<uuid:programme_id>/", "programme-students/<uuid:student_id>/"

urlpatterns = [
    path(f"{PROGRAMME}advising/", students.advising_home, name="advising"),
    path(f"{PROGRAMME}students/", students.student_list, name="students"),
    path(f"{PROGRAMME}students/new/", students.new_student, name="new_student"),
    path(f"{PROGRAMME}students/accounts/", student_accounts.accounts, name="student_accounts"),
    path(f"{PROGRAMME}students/slips/", student_accounts.slips, name="claim_slips"),
    path(f"{PROGRAMME}transcripts/", transcripts.upload, name="transcripts"),
    path("transcript-imports/<uuid:import_id>/", transcripts.transcript_import, name="transcript_import"),
    path("transcript-imports/<uuid:import_id>/undo/", transcripts.undo_import, name="undo_import"),
    path(STUDENT, students.student_record, name="student"),
    path(f"{STUDENT}edit/", students.edit_student, name="edit_student"),
    path(f"{STUDENT}remove/", students.remove_student, name="remove_student"),
    path(f"{STUDENT}rows/remove/", transcripts.remove_row, name="remove_transcript_row"),
    path(f"{STUDENT}account/", student_accounts.student_account, name="student_account"),
    path(f"{STUDENT}waivers/<uuid:waiver_id>/withdraw/", students.withdraw_waiver, name="withdraw_waiver"),
    path("claim/<str:code>/", student_accounts.claim, name="claim"),
]
