import io

import openpyxl
import pytest

from assessment.models import Attempt, Question, Upload
from assessment.queries.pilot import evidence_for
from assessment.queries.sheets import current_model, sheet_of
from assessment.services import uploads
from assessment.services.quizzes import create_quiz
from eduadapt.accounts.models import ExternalId, Learner
from tests.cast import enrol
from tests.quizzes import learn, results_csv, send_file, simulated_points, sit, start, text_of, upload, url
from tests.uploads import stored

HEADER = "student,Q1,Q2,Q3,Q4\n"
CLEAN = HEADER + "Renée,1,0.5,0,1\nZoë Müller,0,1,1,1\n"


def workbook(*rows):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(saved)
    return saved.getvalue()


def confirm(client, preview, **choices):
    return client.post(preview.request["PATH_INFO"], choices, follow=True)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("clean.csv", CLEAN.encode()),
        ("european.csv", CLEAN.replace(",", ";").replace(".", ",").encode("cp1252")),
        ("unicode.txt", CLEAN.replace(",", "\t").encode("utf-16")),
        ("titled.csv", ("Autumn test\n\n" + CLEAN.replace("\n", "\r\n\r\n")).encode()),
        ("shuffled.csv", "Student,q4,q3,q2,q1,Total\nRenée,1,0,0.5,1,2.5\nZoë Müller,1,1,1,0,3".encode()),
        ("book.xlsx", workbook(HEADER.strip().split(","), ["Renée", 1, 0.5, 0, 1], [], ["Zoë Müller", 0, 1, 1, 1])),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_table_gives_the_same_results_however_it_was_saved(as_teacher, quiz, name, content):
    preview = send_file(as_teacher, quiz, content, name)
    assert "2 attempts by 2 students, on 4 questions" in text_of(preview)
    assert not Attempt.objects.exists()
    confirm(as_teacher, preview)
    assert stored() == {"Renée": [1, 0.5, 0, 1], "Zoë Müller": [0, 1, 1, 1]}


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (HEADER + "a,1,1,1,1\nb,1,3,1,1", ["row 3", "Q2", "above its maximum"]),
        (HEADER + "a,1,1,1,1\nb,0,0,0,0\na,1,0,1,1", ["row 4", "row 2"]),
        ("student,Q1,Q9\na,1,1\nb,0,1", ["row 1", "Q9", "No question of this quiz matches"]),
        (HEADER + "student,1,1,1,1\n17,0,0,0,0", ["row 3", "the same student as in row 2"]),
    ],
)
def test_bad_input_names_row_and_cause_and_writes_nothing(as_teacher, course, student, quiz, content, words):
    ExternalId.objects.create(learner=student.learner, source=course.roster_source, value="17")
    content = content.replace("\nstudent,", "\npupil@school.example,")
    type(student).objects.filter(pk=student.pk).update(email="pupil@school.example")
    preview = send_file(as_teacher, quiz, content)
    page = text_of(preview)
    confirm(as_teacher, preview)
    assert [word for word in words if word not in page] == []
    assert not any(model.objects.exists() for model in (Attempt, Upload))


def test_a_table_alone_gives_a_model_that_survives_typing_in_the_questions(as_teacher, course):
    quiz = create_quiz(course, title="From a table")
    preview = send_file(as_teacher, quiz, results_csv(simulated_points(40, 6)))
    confirm(as_teacher, preview, **{f"maximum_{column}": 1 for column in range(6)})
    learn(quiz)
    model = quiz.model_id
    assert "Each of 40 students was replayed" in text_of(as_teacher.get(url("model", quiz)))
    assert quiz.activity.obstacle == "Type in 6 questions first."

    address = f"{url('edit_question', course.questions.get(name='Q1'))}?quiz={quiz.pk}"
    for number in range(1, 7):
        sent = {"kind": "truefalse", "stem": "True?", "truth": 0, "name": f"Q{number}", "points": 1, "next": ""}
        address = as_teacher.post(address, sent).url
    learn(quiz)
    assert (address, quiz.activity.obstacle, current_model(quiz).id) == (url("quiz", quiz), "", model)


def test_a_maximum_set_too_low_makes_no_questions(as_teacher, course):
    quiz = create_quiz(course, title="From a table")
    page = confirm(as_teacher, send_file(as_teacher, quiz, "student,A,B\nx,3,1\ny,0,1"), maximum_0=2, maximum_1=1)
    assert "above its maximum of 2" in text_of(page)
    assert not Question.objects.exists()


def test_results_of_enrolled_students_attach_to_their_accounts(as_teacher, as_student, course, student, quiz):
    ExternalId.objects.create(learner=student.learner, source=course.roster_source, value="S17")
    preview = send_file(as_teacher, quiz, HEADER + "s17,1,1,1,0\nS99,0,0,0,0")
    assert "s17 → Student" in text_of(preview)
    confirm(as_teacher, preview, attach="on")
    assert student.learner.results.get().score == 3
    assert "Exact score: 3 of 4" in text_of(as_student.get(url("quiz", quiz), follow=True))
    assert Learner.objects.get(name="S99").user is None


def test_a_student_of_another_course_is_never_matched(outsider, quiz):
    stranger = enrol(outsider.courses_taught.get(), "stranger")
    upload(quiz, HEADER + "stranger,1,1,1,1")
    assert not stranger.learner.attempts.exists()


def test_the_teacher_can_keep_matching_rows_off_the_accounts(as_teacher, classmate, quiz):
    confirm(as_teacher, send_file(as_teacher, quiz, HEADER + "classmate,1,1,1,0"), attach_offered=1)
    assert Attempt.objects.get().learner.user is None


def test_two_students_of_one_name_are_not_guessed_between(as_teacher, student, classmate, quiz):
    Learner.objects.update(name="Sam Lee")
    assert "more than one student" in text_of(send_file(as_teacher, quiz, HEADER + "Sam Lee,1,1,1,1"))


def test_the_same_table_twice_duplicates_nothing(as_teacher, classmate, quiz):
    upload(quiz, CLEAN + "classmate,1,1,1,1")
    preview = send_file(as_teacher, quiz, (CLEAN + "classmate,1,1,1,1").replace(",", ";"))
    assert "3 rows are here already" in text_of(preview)
    assert "is here already" in text_of(confirm(as_teacher, preview, attach="on"))
    assert (Attempt.objects.count(), Upload.objects.count(), classmate.learner.results.count()) == (3, 1, 1)


@pytest.mark.parametrize(("namesakes", "expected"), [("same", [[0, 0, 0, 1]]), ("new", [[1, 1, 1, 1], [0, 0, 0, 1]])])
def test_a_reused_id_is_a_correction_or_another_class_as_the_teacher_says(as_teacher, quiz, namesakes, expected):
    upload(quiz, HEADER + "7,1,1,1,1")
    preview = send_file(as_teacher, quiz, HEADER + "7,0,0,0,1")
    assert "This field is required" in text_of(confirm(as_teacher, preview))
    confirm(as_teacher, preview, namesakes=namesakes)
    assert evidence_for(sheet_of(quiz.version_id)).pilot.tolist() == expected
    assert upload(quiz, HEADER + "7,0,0,0,1") is None


def test_a_test_uploaded_in_two_halves_becomes_one_result(classmate, quiz):
    upload(quiz, "student,Q1,Q2\nclassmate,1,0")
    assert not classmate.learner.results.exists()
    upload(quiz, "student,Q3,Q4\nclassmate,1,1")
    assert (stored(), classmate.learner.results.get().score) == ({"Classmate": [1, 0, 1, 1]}, 3)


def test_uploading_again_after_the_roster_moves_the_row_to_the_account(course, quiz):
    upload(quiz, HEADER + "newcomer,1,1,0,0")
    newcomer = enrol(course, "newcomer")
    upload(quiz, HEADER + "newcomer,1,1,0,0")
    assert Attempt.objects.standing().get().learner == newcomer.learner


@pytest.mark.parametrize(
    ("empty", "points", "blanks"), [("unasked", [1, None, 1, 1], []), ("blank", [1, 0, 1, 1], [1])]
)
def test_the_teacher_says_what_an_empty_cell_means(as_teacher, quiz, empty, points, blanks):
    confirm(as_teacher, send_file(as_teacher, quiz, HEADER + "a,1,,1,1\nb,1,1,1,1"), empty=empty)
    attempt = Attempt.objects.get(learner__name="a")
    assert (attempt.points, attempt.blanks) == (points, blanks)


def test_a_row_with_gaps_leaves_the_student_free_to_sit_the_quiz(classmate, quiz):
    upload(quiz, "student,Q1,Q2\nclassmate,1,0")
    assert start(quiz, classmate).current == 0


def test_an_upload_that_fails_half_way_leaves_nothing(quiz, monkeypatch):
    def fail(*args, **kwargs):
        raise OSError("disk full")

    monkeypatch.setattr(uploads, "relearn_sharing", fail)
    with pytest.raises(OSError, match="disk full"):
        upload(quiz, CLEAN)
    assert not any(model.objects.exists() for model in (Attempt, Upload, Learner))


def test_removing_the_latest_upload_brings_back_what_it_replaced(as_teacher, student, classmate, quiz):
    upload(quiz, HEADER + "classmate,1,1,1,1")
    wrong = upload(quiz, HEADER + "classmate,0,0,0,0\nsomeone,1,0,0,0")
    as_teacher.post(url("remove_upload", quiz, wrong))
    assert stored() == {"Classmate": [1, 1, 1, 1]}
    assert classmate.learner.results.latest("pk").score == 4
    assert not Learner.objects.filter(name="someone").exists()


def test_removing_the_pilot_takes_the_model_with_it(as_teacher, student, adaptive_quiz):
    as_teacher.post(url("remove_upload", adaptive_quiz, Upload.objects.get()))
    learn(adaptive_quiz)
    assert sit(adaptive_quiz, student).taken_as == "pilot"


def test_the_table_to_fill_in_reads_back(as_teacher, classmate, quiz):
    sheet = openpyxl.load_workbook(io.BytesIO(as_teacher.get(url("table_to_fill_in", quiz)).content)).active
    header, row = sheet.values
    confirm(as_teacher, send_file(as_teacher, quiz, workbook(header, [*row[:2], 1, 1, 0, 1]), "t.xlsx"), attach="on")
    assert classmate.learner.results.get().score == 3
