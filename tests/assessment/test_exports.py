import csv
import io

import openpyxl
import pytest

from assessment.models import Attempt
from assessment.services.attempts import submit
from assessment.services.questions import create_question, update_question
from assessment.services.quizzes import add_questions, move_question, remove_questions
from eduadapt.courses.models import Enrolment
from tests.quizzes import (
    WRONG,
    choice,
    make_essay_quiz,
    make_quiz,
    save,
    send_file,
    sit,
    start,
    text_of,
    upload,
    url,
    write_essay,
)


def exported(client, quiz, **query):
    return list(csv.DictReader(io.StringIO(client.get(url("export_csv", quiz), query).content.decode("utf-8-sig"))))


def answer(row, name):
    return [row[name], row[f"{name}: response"], row[f"{name}: key"]]


@pytest.mark.parametrize(("counted", "expected"), [("last", ["no", "yes", "no"]), ("best", ["yes", "no", "no"])])
def test_every_attempt_is_listed_and_one_counts(as_teacher, course, student, counted, expected):
    quiz = make_quiz(course, attempts_allowed=3, counted=counted)
    sit(quiz, student)
    submit(save(start(quiz, student), {0: WRONG}))
    start(quiz, student)
    rows = exported(as_teacher, quiz)
    assert [(row["Attempt"], row["Status"], row["Score"]) for row in rows] == [
        ("1", "Finished", "4"),
        ("2", "Finished", "0"),
        ("3", "In progress", ""),
    ]
    assert [row["Counts"] for row in rows] == expected
    assert [answer(row, "Q1") for row in rows] == [
        ["1", "first 1", "first 1"],
        ["0", "second 1", "first 1"],
        ["", "", ""],
    ]
    assert answer(rows[1], "Q2") == ["blank", "", "first 2"]


def test_answers_follow_their_question_and_the_key_that_marked_them(as_teacher, course, student, classmate, quiz):
    sit(quiz, student)
    first, second = (course.questions.get(name=name) for name in ("Q1", "Q2"))
    move_question(quiz, first.pk, by=2)
    remove_questions(quiz, second.pk)
    update_question(first, choice(1, content={"options": ["new", "other"], "shuffle": True}), keep_results=False)
    quiz.refresh_from_db()
    sit(quiz, classmate)
    later, earlier = exported(as_teacher, quiz)
    assert (answer(earlier, "Q1"), answer(later, "Q1")) == (["1", "first 1", "first 1"], ["1", "new", "new"])
    assert (earlier["Q2"], later["Q2"]) == ("1", "not asked")


def test_an_essay_that_awaits_marks_is_neither_wrong_nor_unasked(as_teacher, course, student):
    quiz = make_essay_quiz(course)
    write_essay(quiz, student, essay="=People follow work.")
    (row,) = exported(as_teacher, quiz)
    assert answer(row, "Essay") == ["awaiting marks", "'=People follow work.", ""]
    assert (row["Status"], row["Score"], answer(row, "Capital")) == ("Awaiting marks", "", ["1", "Lima", "Lima"])


def test_a_skip_shows_whether_or_not_the_question_came_back(as_teacher, student, adaptive_quiz):
    attempt = sit(adaptive_quiz, student)
    came_back, unasked = attempt.asked[0], attempt.points.index(None)
    Attempt.objects.filter(pk=attempt.pk).update(skips=[came_back, unasked])
    (row,) = exported(as_teacher, adaptive_quiz)
    names = [f"Q{index + 1}" for index in (came_back, unasked)]
    assert ([row[name] for name in names], row["Skipped"], row["Exact"]) == (["1", "skipped"], ", ".join(names), "no")


def test_practice_is_marked_and_does_not_read_back(as_teacher, course, student, classmate):
    quiz = make_quiz(course, purpose="practice")
    sit(quiz, student)
    upload(quiz, "Student,Q1\nclassmate,1")
    assert [row["Practice"] for row in exported(as_teacher, quiz)] == ["no", "yes"]
    preview = send_file(as_teacher, quiz, as_teacher.get(url("export_csv", quiz)).content)
    assert "1 practice attempt is left out" in text_of(preview)


def test_a_question_on_trial_is_marked_and_is_no_part_of_the_score(as_teacher, course, student):
    quiz = make_quiz(course, trial_percent=100)
    add_questions(quiz, [create_question(course, choice(5))], on_trial=True)
    sit(quiz, student)
    (row,) = exported(as_teacher, quiz)
    assert (row["On trial"], row["Q5"], row["Score"]) == ("Q5", "1", "4")


def test_questions_known_only_by_their_points_have_one_column(as_teacher, course):
    quiz = make_quiz(course, 0, assigned=False)
    upload(quiz, "Student,A1,A2\nAnn,1,2.5")
    (row,) = exported(as_teacher, quiz)
    assert (list(row.items())[-2:], row["Started"]) == ([("A1", "1"), ("A2", "2.5")], "")


@pytest.mark.parametrize("route", ["export_csv", "export_xlsx"])
def test_an_export_with_several_attempts_reads_back(as_teacher, course, student, route):
    quiz = make_quiz(course, attempts_allowed=3)
    # Beside "1: key", a question called "2" looks like one of Canvas's maxima.
    for number in range(1, 5):
        course.questions.filter(name=f"Q{number}").update(name=number)
    sit(quiz, student)
    sit(quiz, student, knows=lambda index: index)
    start(quiz, student)
    content = as_teacher.get(url(route, quiz)).content
    page = text_of(send_file(as_teacher, quiz, content))
    for words in ("2 finished attempts", "1 unfinished attempt is left out", "1 row is here already", "on 4 questions"):
        assert words in page
    assert "needs settling" not in page


def test_the_workbook_holds_the_same_attempts_as_the_csv(as_teacher, student, quiz):
    sit(quiz, student, knows=lambda index: index)
    header, row = openpyxl.load_workbook(io.BytesIO(as_teacher.get(url("export_xlsx", quiz)).content))[
        "Attempts"
    ].values
    texts = ["" if cell is None else str(cell) for cell in row]
    assert [dict(zip(header, texts, strict=True))] == exported(as_teacher, quiz)


def withdraw(course, user, **changes):
    course.enrolments.filter(learner__user=user).update(status=Enrolment.Status.WITHDRAWN, **changes)


def test_a_withdrawn_students_attempts_are_listed_and_marked(as_teacher, course, student, classmate, quiz):
    sit(quiz, student)
    left, other = (course.groups.create(name=name) for name in ("Left", "Other"))
    withdraw(course, student, group=left)
    rows = exported(as_teacher, quiz)
    assert [(row["Withdrawn"], row["Status"], row["Score"]) for row in rows] == [
        ("no", "Not started", ""),
        ("yes", "Finished", "4"),
    ]
    assert (exported(as_teacher, quiz, group=left.pk), exported(as_teacher, quiz, group=other.pk)) == (rows[1:], [])
    page = text_of(send_file(as_teacher, quiz, as_teacher.get(url("export_csv", quiz)).content))
    assert "1 row is here already" in page


def test_withdrawn_students_join_the_past_ones_only_when_nobody_else_is_left(
    as_teacher, course, student, classmate, quiz
):
    sit(quiz, student)
    upload(quiz, "Student,Q1,Q2,Q3,Q4\nAnn Past,1,0,0,0")
    withdraw(course, student)
    assert [row["Withdrawn"] for row in exported(as_teacher, quiz, group="past")] == ["no"]
    withdraw(course, classmate)
    assert [row["Withdrawn"] for row in exported(as_teacher, quiz, group="past")] == ["no", "yes"]
