"""A full test: moving about, shuffling, random draws, descriptions and passages."""

import re

import pytest

from assessment.drafts import Draft, SharedText
from assessment.models import Attempt, Mark, Quiz, Response
from assessment.queries.sheets import sheet_of
from assessment.services.progression import begin
from assessment.services.questions import create_question
from assessment.services.quizzes import add_questions, create_quiz
from assessment.services.regrading import drop
from eduadapt.courses.models import Assignment, Result
from tests.quizzes import RIGHT, WRONG, answer_all, choice, make_quiz, save, sit, start, text_of, url


def send(client, page, **fields):
    """Post the page's form, as a browser without scripts would."""
    hidden = dict(re.findall(r'<input type="hidden" name="(\w+)" value="([^"]*)"', page.content.decode()))
    return client.post(page.request["PATH_INFO"], hidden | fields, follow=True)


def papers(quiz, count=30):
    quiz.refresh_from_db()
    return [begin(quiz, in_full=True, seed=seed).order for seed in range(count)]


def test_answers_can_change_until_the_test_is_submitted(as_student, student, quiz):
    assert "You can go back and change" in text_of(as_student.get(url("quiz", quiz)))
    page = as_student.post(url("start", quiz), follow=True)
    for number, answer in enumerate([WRONG, RIGHT, RIGHT], start=1):
        assert f"Stem number {number}?" in text_of(page)
        page = send(as_student, page, answer=answer, go=number + 1)
    page = send(as_student, page, summary="")
    assert "1 question has no answer" in text_of(page)
    page = send(as_student, page, go=1)
    assert re.search(rf'value="{WRONG}"[^>]* checked', page.content.decode())
    assert not Response.objects.exists()

    page = send(as_student, send(as_student, page, answer=RIGHT, summary=""), submit="")
    assert "sufficient Exact score: 3 of 4 points" in text_of(page)
    assert "Secret feedback 3" in text_of(page)
    result = Result.objects.get(learner=student.learner)
    assert (result.score, result.out_of, result.band, result.is_exact) == (3, 4, "sufficient", True)
    assert list(Response.objects.order_by("position").values_list("status", flat=True)) == [*["answered"] * 3, "blank"]
    assert list(Mark.objects.order_by("pk").values_list("points", flat=True)) == [1, 1, 1, 0]


def test_nothing_changes_after_submitting(as_student, quiz):
    old_page = as_student.post(url("start", quiz), follow=True)
    send(as_student, old_page, answer=WRONG, submit="")
    assert "Exact score: 0 of 4" in text_of(send(as_student, old_page, answer=RIGHT, submit=""))
    assert (Response.objects.count(), Result.objects.count()) == (4, 1)


def test_a_stale_tab_does_not_undo_a_newer_answer_but_clearing_does(as_student, quiz):
    stale = as_student.post(url("start", quiz), follow=True)
    fresh = send(as_student, stale, answer=WRONG, go=1)
    send(as_student, stale, go=2)
    assert Attempt.objects.get().given[0] == WRONG
    send(as_student, fresh, answer=WRONG, clear="")
    assert Attempt.objects.get().given[0] is None


def test_pages_do_not_tell_whether_a_saved_answer_is_right(as_student, student, quiz):
    attempt, pages = start(quiz, student), []
    for response in (RIGHT, WRONG):
        save(attempt, {1: response})
        pages += [text_of(as_student.get(url("attempt", attempt) + ending)) for ending in ("", "?summary")]
    assert pages[:2] == pages[2:]
    assert "Secret" not in "".join(pages)


def test_words_in_place_of_a_number_are_pointed_out_before_submitting(as_student, student, course, quiz):
    key = {"answers": [{"value": 7, "tolerance": 0, "credit": 1, "feedback": ""}]}
    add_questions(quiz, [create_question(course, Draft("Sum", 1, "numerical", "3 + 4?", {"unit": ""}, key))])
    attempt = save(start(quiz, student), {4: "seven"})
    assert "Check question 5. Type a number" in text_of(as_student.get(url("attempt", attempt) + "?summary"))


def test_shuffled_options_stay_put_and_are_marked_by_what_they_say(as_student, student, course):
    quiz = make_quiz(course, 8, shuffles_options=True)
    page, firsts = as_student.get(url("attempt", start(quiz, student))), []
    for number in range(1, 9):
        shown = re.findall(rf"(first|second) {number}", text_of(page))
        assert re.findall(rf"(first|second) {number}", text_of(as_student.get(page.request["PATH_INFO"]))) == shown
        firsts.append(shown.index("first"))
        page = send(as_student, page, answer=firsts[-1], go=number + 1)
    assert "Exact score: 8 of 8" in text_of(send(as_student, page, answer=firsts[-1], submit=""))
    seen = {
        tuple(re.findall(r"first|second", sheet_of(quiz.version_id).items[0].show(None, seed))) for seed in range(9)
    }
    assert len(seen) == 2


def test_shuffling_keeps_a_passage_together_and_a_description_in_place(as_student, student, course):
    quiz, story = create_quiz(course, title="Reading", shuffles_questions=True), SharedText("Story", "Once upon a time")
    drafts = [choice(number, passage=story if number in (1, 3) else None) for number in range(1, 8)]
    drafts.insert(4, Draft("Part two", 0, "description", "Now the hard ones."))
    add_questions(quiz, [create_question(course, draft) for draft in drafts])
    orders = papers(quiz)
    assert len({tuple(order) for order in orders}) > 5
    for order in orders:
        assert (sorted(order[:4]), order[4], order[order.index(0) + 1]) == ([0, 1, 2, 3], 4, 2)

    Assignment.objects.create(activity=quiz.activity)
    attempt = start(quiz, student)
    page = as_student.get(url("attempt", attempt))
    assert "Once upon a time Stem number 3?" in text_of(send(as_student, page, go=attempt.order.index(2) + 1))
    assert "Question 5 of 7 1 point Now the hard ones. Stem number 5?" in text_of(send(as_student, page, go=5))


@pytest.fixture
def drawing_quiz(as_teacher, course, quiz):
    """Four fixed questions, and two out of five more at 3 points each."""
    for number in range(5, 10):
        create_question(course, choice(number, topics=["Extra"]))
    as_teacher.post(url("draw", quiz), {"topic": course.topics.get(name="Extra").pk, "count": 2, "points": 3})
    quiz.refresh_from_db()
    return quiz


def test_each_student_draws_their_own_questions_for_the_same_total(as_teacher, student, course, drawing_quiz):
    assert "2 at random from “Extra” Out of 5 questions" in text_of(as_teacher.get(url("quiz", drawing_quiz)))
    create_question(course, choice(10, topics=["Extra"]))
    orders = papers(drawing_quiz)
    assert {(*order[:4], len(set(order))) for order in orders} == {(0, 1, 2, 3, 6)}
    assert {index for order in orders for index in order[4:]} == set(range(4, 10))
    attempt = sit(drawing_quiz, student)
    assert (attempt.score, attempt.is_exact, attempt.points.count(None)) == (10, True, 4)
    assert "10 / 10" in text_of(as_teacher.get(url("report", drawing_quiz)))


def test_a_draw_larger_than_its_topic_is_refused(as_teacher, course, quiz):
    page = as_teacher.post(url("draw", quiz), {"topic": course.topics.get(name="Odd").pk, "count": 1, "points": 1})
    assert "does not ask already: 0" in text_of(page)


def test_dropping_a_drawn_question_costs_those_who_drew_it_nothing(course, student, drawing_quiz):
    attempt = sit(drawing_quiz, student)
    question = sheet_of(attempt.version_id).items[attempt.order[-1]].key.version.question
    drop(drawing_quiz, question, None)
    attempt.refresh_from_db()
    drawing_quiz.refresh_from_db()
    assert (attempt.score, attempt.band, len(attempt.order)) == (10, 2, 5)
    assert question.pk not in sheet_of(drawing_quiz.version_id).index_of


def test_a_question_on_trial_goes_to_some_students_and_does_not_count(as_teacher, course, student, quiz):
    new = create_question(course, choice(5))
    add_questions(quiz, [new], on_trial=True)
    assert 5 < sum(4 in order for order in papers(quiz)) < 25
    Quiz.objects.update(trial_percent=100)
    attempt = answer_all(start(quiz, student), knows=lambda index: index != 0)
    assert (attempt.score, attempt.trial_points) == (3, [1])
    assert "on trial 1 answer, 100% of the points earned" in text_of(as_teacher.get(url("quiz", quiz)))
    assert "5 questions, 5 points" in text_of(as_teacher.post(url("arrange", quiz), {"count": new.pk}, follow=True))
