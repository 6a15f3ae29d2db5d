import io
import zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from eduadapt.courses.rosters.exports import open_list
from eduadapt.courses.rosters.reading import read_roster
from eduadapt.tables import TableError

ONEROSTER_11 = """\
sourcedId,status,enabledUser,orgSourcedIds,role,username,givenName,familyName,identifier,email,password
u1,active,true,"o1,o2",student,ANovak,Ana,Novak,1001,ana@example.org,hunter2
u2,active,TRUE,o1,student,school\\bli,Bo,Li,,,
u3,active,true,o1,teacher,cash,Cy,Ash,,,
u4,tobedeleted,true,o1,student,dee,Dee,Fox,1004,,
u5,active,false,o1,student,eve,Eve,Gold,1005,,
u6,active,true,o1,guardian,fay,Fay,Novak,,,
"""
ONEROSTER_12 = """\
sourcedId,status,enabledUser,username,givenName,familyName,identifier,grades,preferredGivenName,preferredFamilyName
u1,,true,anovak,Anastasia,Novak,1001,08,Ana,
u2,,true,bli,Bo,Li,1002,,,
u3,,true,cash,Cy,Ash,,,,
u4,,true,dee,Dee,Fox,,,,
"""
ROLES = """\
sourcedId,status,userSourcedId,roleType,role,orgSourcedId,endDate
r1,,u1,primary,student,o1,2999-07-01
r2,,u2,primary,aide,o2,
r3,,u2,primary,student,o1,
r4,,u3,primary,teacher,o1,
r5,tobedeleted,u4,primary,student,o1,
r6,,u3,primary,student,o1,2015-07-01
"""
CANVAS = f"""\
Student,ID,SIS User ID,SIS Login ID,Section,Status,Lab (71)
,,,,,,Manual Posting
    Points Possible,,,,,(read only),10.00
"Li, Bo",12,,bo.li@example.org,Arts and Crafts,dropped,EX
"Novak, Ana",11,1001,anovak,8B,,7.50
"O'Neil, Cy",13,,cy.o'neil,"8A, 8B, and Arts and Crafts",,
"Prueba, Estudiante de",99,,{"5e" * 20},8A and 8B,,
"""


def read(content):
    roster = read_roster(*open_list(content if isinstance(content, bytes) else content.encode(), "list"))
    return [(each.name, each.number, each.username, each.group) for each in roster.students], roster


def zipped(method=zipfile.ZIP_DEFLATED, **files):
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w", method) as archive:
        for name, text in files.items():
            archive.writestr(f"export/{name}.csv", text)
    return output.getvalue()


def test_oneroster_gives_only_its_enabled_current_students_and_keeps_no_password():
    students, roster = read(ONEROSTER_11)
    assert students == [("Ana Novak", "1001", "anovak", ""), ("Bo Li", "u2", "", "")]
    causes = ["role “teacher”", "marked “tobedeleted”", "not an enabled user", "role “guardian”"]
    assert all(cause in reason for cause, reason in zip(causes, roster.left_out, strict=True))
    assert b"hunter2" not in roster.as_bytes()


def test_oneroster_1_2_takes_roles_from_their_own_file():
    students, roster = read(zipped(users=ONEROSTER_12, roles=ROLES))
    assert students == [("Ana Novak", "1001", "anovak", ""), ("Bo Li", "1002", "bli", "")]
    assert not roster.doubt


def test_oneroster_1_2_without_its_roles_goes_by_school_years_and_says_so():
    students, roster = read(ONEROSTER_12)
    assert ([each[0] for each in students], len(roster.left_out)) == (["Ana Novak"], 3)
    assert "does not say who is a student" in roster.doubt
    assert len(read(ONEROSTER_12.replace(",08,", ",,"))[0]) == 4


def test_a_roles_file_without_its_columns_is_refused():
    with pytest.raises(TableError, match="userSourcedId"):
        read(zipped(users=ONEROSTER_12, roles="id,role\nr1,student\n"))


def test_a_zip_whose_unpacking_cannot_be_bounded_is_refused():
    with pytest.raises(TableError, match="compressed in an unusual way"):
        read(zipped(zipfile.ZIP_BZIP2, users=ONEROSTER_12))


def test_canvas_gives_its_students_by_their_first_names_and_in_one_section_each():
    students, roster = read(CANVAS)
    assert students == [
        ("Bo Li", "", "bo.li@example.org", "Arts and Crafts"),
        ("Ana Novak", "1001", "anovak", "8B"),
        ("Cy O'Neil", "13", "", "8B"),
    ]
    assert "test student" in roster.left_out[-1]


def test_canvas_with_names_in_two_columns_and_no_sis_ids():
    rows = [
        "LastName;FirstName;ID;SIS Login ID;Section",
        "    Points Possible;;;;",
        "Li;Bo;12;bli;8A",
        "Student;Test;9;x;8A",
    ]
    assert read("\n".join(rows))[0] == [("Bo Li", "12", "bli", "8A")]


def test_a_teacher_enrols_a_class_from_a_oneroster_zip(client, teacher, course):
    client.force_login(teacher)
    file = SimpleUploadedFile("oneroster.zip", zipped(users=ONEROSTER_12, roles=ROLES))
    client.post(client.post(reverse("courses:roster", args=[course.pk]), {"file": file}).url)
    assert sorted(course.enrolments.values_list("learner__user__username", flat=True)) == ["anovak", "bli"]
