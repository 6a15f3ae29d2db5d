from curricula.queries.student_accounts import code_text
from curricula.services.student_accounts import issue_claim_codes
from curricula.services.students import add_student, grant_waiver
from tests.advising import url
from tests.programmes import make_programme
from tests.routes import ROLES, TEACHER, Route


def routes(world):
    programme = make_programme(world.teacher, title="Advising")
    student, other = (add_student(programme, number=number, name="Ana", entry_year=2024) for number in "12")
    waiver = grant_waiver(world.teacher, student, kind="waived", subject="MA101", reason="Placement test")
    issue_claim_codes(world.teacher, [student])
    record = programme.transcript_imports.create(filename="grades.csv", preview={"new": 1, "lack_status": 1})
    pages = ("advising", "students", "new_student", "student_accounts", "claim_slips", "transcripts")
    return {f"curricula:{name}": Route(url(name, programme), TEACHER) for name in pages} | {
        "curricula:transcript_import": Route(record.get_absolute_url(), TEACHER),
        "curricula:undo_import": Route(url("undo_import", record), TEACHER, "post"),
        "curricula:student": Route(url("student", student), TEACHER),
        "curricula:edit_student": Route(url("edit_student", student), TEACHER),
        "curricula:remove_student": Route(url("remove_student", other), TEACHER, "post"),
        "curricula:remove_transcript_row": Route(url("remove_transcript_row", student), TEACHER, "post"),
        "curricula:student_account": Route(url("student_account", student), TEACHER, "post"),
        "curricula:withdraw_waiver": Route(url("withdraw_waiver", student, waiver), TEACHER, "post"),
        "curricula:claim": Route(url("claim", code_text(student.code)), set(ROLES)),
    }
