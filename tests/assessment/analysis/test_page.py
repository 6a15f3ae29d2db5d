import csv
import io
from dataclasses import replace

import numpy as np
import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from openpyxl import load_workbook

from assessment.analysis.flags import Flag, Kind
from assessment.models import Attempt, Quiz
from assessment.queries.analysis import QuizAnalysis
from assessment.queries.sheets import sheet_of
from assessment.question_types.choice import single_key
from assessment.services.attempts import submit
from assessment.services.questions import create_question, update_question
from assessment.services.quizzes import add_questions, create_quiz, set_draw, set_trial
from eduadapt.accounts.models import Learner
from eduadapt.courses.models import Group
from tests.cast import enrol
from tests.quizzes import (
    choice,
    make_adaptive_quiz,
    make_essay_quiz,
    make_quiz,
    results_csv,
    save,
    simulated_points,
    sit,
    start,
    text_of,
    upload,
    url,
    write_essay,
)


@pytest.fixture
def page(client, teacher):
    client.force_login(teacher)
    return lambda quiz, group="", route="analysis": client.get(url(route, quiz), {"group": group})


def analysis_of(quiz, group=""):
    return QuizAnalysis(Quiz.objects.get(pk=quiz.pk), group)


def record(quiz, responses, **fields):
    """Store finished attempts by past students. A response of None was not asked."""
    quiz.refresh_from_db()
    sheet, attempts = sheet_of(quiz.version_id), []
    fields = {"taken_as": "pilot", "finished_at": sheet.version.created_at, "version": sheet.version} | fields
    for learner, given in zip(
        Learner.objects.bulk_create(Learner(name="Past") for _ in responses), responses, strict=True
    ):
        pairs = zip(sheet.askable, given, strict=True)
        earned = [None if each is None else item.points_for(each) for item, each in pairs]
        points, trials = earned[: len(sheet.items)], earned[len(sheet.items) :]
        attempts.append(Attempt(quiz=quiz, learner=learner, given=given, points=points, trial_points=trials, **fields))
    return Attempt.objects.bulk_create(attempts)


def responses(students, length, seed=0):
    return (1 - simulated_points(students, length, seed)).tolist()


def edit(quiz, name, **changes):
    question = quiz.activity.course.questions.get(name=name)
    update_question(question, replace(choice(int(name[1:])), **changes))
    return question


@pytest.fixture
def miskeyed(course):
    """The second option of Q3 is keyed, and the first is right."""
    quiz = make_quiz(course, 8)
    edit(quiz, "Q3", key=single_key(1, 2), stem="=1+1 <script>")
    record(quiz, responses(120, 8))
    return quiz


def test_the_science_test_has_its_known_reliability_and_one_wrong_key(page, course, shared):
    quiz = create_quiz(course, title="Science")
    upload(quiz, (shared / "data/quizzes/science12-letters.csv").read_text(), maxima=[1] * 32)
    response = page(quiz)
    text = text_of(response)
    assert "Reliability 0.798" in text and "uploaded results (600)" in text
    assert "Q32 · Probably keyed wrongly: C looks right" in text
    assert [line.label for line in response.context["analysis"].faulty] == ["Q32"]


def test_a_wrong_key_comes_first_with_ways_to_mend_it(page, miskeyed, course):
    response, question = page(miskeyed), course.questions.get(name="Q3")
    assert "Questions to check Q3 · Probably keyed wrongly: A looks right" in text_of(response)
    html = response.content.decode()
    assert f"{url('edit_question', question)}?quiz={miskeyed.pk}" in html and url("drop", miskeyed, question) in html
    assert "1 <script>" not in html


def test_a_mended_key_is_no_longer_flagged_and_a_regrade_is_offered(page, miskeyed):
    edit(miskeyed, "Q3", stem="=1+1 <script>")
    response = page(miskeyed)
    assert "No question shows a fault" in text_of(response) and "Preview a regrade" in text_of(response)
    assert response.context["analysis"].lines[2].figures.difficulty.value == simulated_points(120, 8)[:, 2].mean()


def test_a_hard_question_that_works_is_told_from_a_faulty_one(page, course):
    quiz = make_quiz(course, 8)
    upload(quiz, results_csv(simulated_points(120, 8)))
    response = page(quiz)
    assert "No question shows a fault" in text_of(response) and "Not learned yet" in text_of(response)
    assert response.context["analysis"].not_learned[0].label == "Q8"
    assert not any(line.options for line in response.context["analysis"].lines)


def test_options_are_compared_only_where_they_were_the_same(page, course):
    quiz = make_quiz(course, 5)
    record(quiz, [[0] * 5] * 7)
    edit(quiz, "Q1", content={"options": ["first 1", "reworded"], "shuffle": True})
    record(quiz, [[1] * 5] * 4)
    response = page(quiz)
    changed, same = (line.figures for line in response.context["analysis"].lines[:2])
    assert [each.students for each in changed.options] == [0, 4] and changed.difficulty.value == 7 / 11
    assert [each.students for each in same.options] == [7, 4]
    assert "From the 4 students whose choice" in text_of(response)


def test_each_ticked_option_of_a_multiple_response_is_counted(course):
    quiz = create_quiz(course, title="Ticks")
    key = {"credits": [0.5, 0.5, -1], "feedback": [""] * 3, "all_or_nothing": False}
    draft = choice(1, kind="multiple", content={"options": ["a", "b", "c"], "shuffle": True}, key=key)
    add_questions(quiz, [create_question(course, draft)])
    record(quiz, [[[0, 1]], [[0]], [[0, 2]], [None]])
    figures = analysis_of(quiz).lines[0].figures
    assert [each.students for each in figures.options] == [3, 1, 1] and figures.difficulty.value == 0.5


def test_only_first_finished_attempts_count_and_the_page_says_what_was_left_out(page, course, student, classmate):
    quiz = make_quiz(course, attempts_allowed=2)
    sit(quiz, student, knows=lambda index: False)
    sit(quiz, student)
    start(quiz, classmate)
    record(quiz, [[0] * 4], is_practice=True)
    response = page(quiz)
    text = text_of(response)
    assert "full tests (1)." in text
    assert "practice attempts (1); second and later attempts (1); unfinished attempts (1)." in text
    assert "Too few students" in text and "Each needs 10 answers" in text
    assert response.context["analysis"].lines[0].figures.difficulty.value == 0


def test_an_attempt_that_awaits_marks_is_left_out(page, course, student):
    quiz = make_essay_quiz(course)
    write_essay(quiz, student)
    assert "no results to analyse" in text_of(page(quiz)) and "await marks (1)" in text_of(page(quiz))


def test_a_blank_is_wrong_but_a_question_that_time_ran_out_on_is_not_counted(course, student):
    quiz = make_quiz(course, 3)
    attempt = submit(save(start(quiz, student), {0: 0}))
    Attempt.objects.filter(pk=attempt.pk).update(lapsed=[2])
    _, blank, lapsed = (line.figures for line in analysis_of(quiz).lines)
    assert (blank.students, blank.difficulty.value, lapsed.students) == (1, 0, 0)


def test_adaptive_attempts_count_only_for_questions_on_trial(page, course, student):
    quiz = make_adaptive_quiz(course, trial_percent=100)
    add_questions(quiz, [create_question(course, choice(15))], on_trial=True)
    before = analysis_of(quiz)
    assert sit(quiz, student).taken_as == "adaptive"
    after = analysis_of(quiz)
    assert [line.figures for line in after.lines[:14]] == [line.figures for line in before.lines[:14]]
    assert after.reliability == before.reliability and after.lines[14].figures.students == 1
    assert "adaptive attempts, for their questions on trial only (1)" in text_of(page(quiz))


def test_a_wrong_key_on_trial_shows_from_adaptive_attempts_alone_even_once_it_counts(course):
    quiz, question = make_quiz(course, 8), create_question(course, choice(9, key=single_key(1, 2)))
    add_questions(quiz, [question], on_trial=True)
    attempts = record(quiz, responses(100, 9), taken_as="adaptive")
    for attempt in attempts:
        attempt.score = sum(attempt.points)
    Attempt.objects.bulk_update(attempts, ["score"])
    for on_trial in (True, False):
        set_trial(quiz, question.pk, on_trial=on_trial)
        lines = analysis_of(quiz).lines
        assert lines[8].flag == Flag(Kind.WRONG_KEY, 0) and lines[0].figures.students == 0


def test_a_random_check_counts_unless_it_ran_out_of_time(course):
    quiz = make_quiz(course, 3)
    record(quiz, [[0, 0, 0], [1, None, 1]], taken_as="check")
    record(quiz, [[1, 1, 1]], taken_as="choice")
    assert [line.figures.difficulty.value for line in analysis_of(quiz).lines] == [1, 1, 1]


def test_a_quiz_of_random_draws_is_analysed(page, course):
    quiz = create_quiz(course, title="Drawn")
    for number in range(1, 13):
        create_question(course, choice(number, topics=["All"]))
    set_draw(quiz, course.topics.get(), count=6, points=1)
    is_drawn = np.random.default_rng(0).random((60, 12)).argsort(axis=1) < 6
    record(quiz, np.where(is_drawn, responses(60, 12), None).tolist())
    found = page(quiz).context["analysis"]
    assert [line.figures.students for line in found.lines] == is_drawn.sum(axis=0).tolist()
    assert found.reliability.questions == 6 and 0.4 < found.reliability.alpha.value < 0.9


def test_a_group_or_the_past_students_can_be_seen_alone(page, course, group, student):
    quiz = make_quiz(course)
    sit(quiz, student)
    sit(quiz, enrol(course, "other", Group.objects.create(course=course, name="8B")))
    record(quiz, responses(4, 4))
    counts = [
        page(quiz, each).context["analysis"].students for each in ("", "current", group.pk, "past", "9" * 9, "9" * 30)
    ]
    assert counts == [6, 2, 1, 4, 0, 6]


def test_exports_hold_the_questions_and_their_options_as_text(page, miskeyed):
    rows = list(csv.DictReader(io.StringIO(page(miskeyed, route="analysis_csv").content.decode("utf-8-sig"))))
    question, first, second = (row for row in rows if row["Question"] == "Q3")
    assert question["Flag"] == "Probably keyed wrongly: A looks right" and question["Text"].startswith("'=1+1")
    assert (first["Option"], first["Credit"], second["Credit"]) == ("A", "0", "1")
    assert int(first["Students"]) == simulated_points(120, 8)[:, 2].sum() and second["Share"] == question["Share"]

    workbook = load_workbook(io.BytesIO(page(miskeyed, route="analysis_xlsx").content))
    assert workbook["Questions"].max_row == len(rows) + 1
    assert workbook["Quiz"]["B2"].value == round(analysis_of(miskeyed).reliability.alpha.value, 3)


def test_the_number_of_queries_does_not_grow(page, course):
    counts = []
    for students, length in ((12, 5), (40, 12)):
        quiz = make_quiz(course, length)
        record(quiz, responses(students, length))
        page(quiz)
        with CaptureQueriesContext(connection) as queries:
            page(quiz)
        counts.append(len(queries))
    assert counts[0] == counts[1]


def letters_csv(points, key):
    """A is right in every question, whatever the key says."""
    header, *rows = results_csv(np.where(points, "A", "B")).splitlines()
    return "\n".join([header, ",".join(["KEY", *key]), *rows])


def test_uploaded_letters_show_their_wrong_key_and_their_blanks(page, course):
    quiz, text = create_quiz(course, title="On paper"), letters_csv(simulated_points(120, 8), "AABAAAAA")
    upload(quiz, text + "\nlate,,A,A,A,A,A,A,B", maxima=[1] * 8)
    response = page(quiz)
    assert "Questions to check Q3 · Probably keyed wrongly: A looks right" in text_of(response)
    assert response.context["analysis"].lines[0].figures.blank.students == 1
