import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from curricula.analytics_csv import read_curriculum
from curricula.queries.programmes import read_rules
from curricula.rules import written
from curricula.services.programmes import import_curriculum
from eduadapt.tables import TableError
from tests.programmes import make_programme, rule_book

HEADER = "Course ID,Course Name,Prefix,Number,Prerequisites,Corequisites,Strict-Corequisites,Credit Hours,Term\n"
TITLES = "Curriculum,Pottery\nInstitution,Clay College\nCourses\n"
FILE = (
    f"{TITLES}{HEADER}1,Clay,PT,101,4,,2,3,2\n2,Clay lab,PT,101L,,,,1.5,2\n3,Free elective,,,1;2,,,3,2\n"
    f"Additional Courses\n{HEADER}4,=Mud,PT,100,,,,2,1\nCourse Learning Outcomes\nCourse ID,Learning Outcome\n1,Knead\n"
)


def new_book(teacher):
    return make_programme(teacher, rules=rule_book()).entry_years.get()


def exported(client, book):
    return client.get(reverse("curricula:curriculum_export", args=[book.pk])).content


def test_a_file_is_previewed_then_imported_and_twice_changes_nothing(client, teacher):
    client.force_login(teacher)
    book = new_book(teacher)
    page = reverse("curricula:curriculum_file", args=[book.pk])
    preview = client.post(page, {"file": SimpleUploadedFile("pottery.csv", FILE.encode())})
    assert "Subjects: 4. Credits: 9.50." in preview.text
    assert "row 7: FE-1 is in term 2, but its prerequisite PT101 comes no earlier" in preview.text
    assert not book.listings.exists()
    for _ in range(2):
        client.post(page, {"content": preview.context["content"]})
    subjects = read_rules(book).subjects
    assert [(code, each.required) for code, each in subjects.items()] == [
        ("FE-1", True),
        ("PT100", False),
        ("PT101", True),
        ("PT101L", True),
    ]
    assert (written(subjects["FE-1"].prerequisites), written(subjects["PT101"].together)) == (
        "PT101 and PT101L",
        "PT101L",
    )
    book.refresh_from_db()
    assert book.terms == 2
    content = exported(client, book)
    assert content.startswith(b"Curriculum,")
    assert b"Institution,Clay College" in content
    assert b",'=Mud," in content
    assert {each.code: each for each in read_curriculum(content, "f", rule_book()).subjects} == subjects


def test_faults_are_named_with_their_rows():
    rows = "1,A,A,1,2,,,3,\n2,B,B,1,1,,,3,\n3,C,C,1,9,,,3,\n3,D,D,1,,,,many,0\n"
    with pytest.raises(TableError) as raised:
        read_curriculum(f"{TITLES}{HEADER}{rows}".encode(), "f.csv", rule_book())
    for words in (
        "row 5: No one could take these subjects, since each needs the next: A1 → B1 → A1.",
        "row 7: Prerequisites names “9”, but no course has that Course ID.",
        "row 8: Row 7 has the same Course ID.",
        "row 8: Credit Hours: “many”",
        "row 8: The Term must be",
    ):
        assert words in str(raised.value)


def test_export_says_what_it_cannot_hold_and_importing_it_again_loses_none_of_that(client, teacher):
    client.force_login(teacher)
    book = make_programme(teacher).entry_years.get()
    before = read_rules(book)
    assert "as if it were required: CS300." in client.get(reverse("curricula:curriculum_file", args=[book.pk])).text
    import_curriculum(book, exported(client, book), "f.csv")
    assert read_rules(book) == before


def test_the_published_samples_load_and_survive_a_round_trip(client, teacher, shared):
    client.force_login(teacher)
    counts = {"curriculum": (12, 35), "degree_plan": (16, 45), "big_unsatisfiable_curric": (51, 138)}
    counts |= {"degree-plan-ex": (9, 26), "min-curriculum": (1, 1), "min-degree-plan": (1, 1)}
    for name, expected in counts.items():
        book, copy = new_book(teacher), new_book(teacher)
        import_curriculum(book, (shared / f"formats/curricular-analytics/{name}.csv").read_bytes(), name)
        subjects = read_rules(book).subjects
        assert (len(subjects), sum(each.credits for each in subjects.values())) == expected
        import_curriculum(copy, exported(client, book), name)
        assert read_rules(copy).subjects == subjects
        assert exported(client, copy) == exported(client, book)
