from dataclasses import replace

import numpy as np
import pytest

from assessment.drafts import Draft
from assessment.models import Attempt
from assessment.queries.sheets import sheet_of
from assessment.question_types.choice import single_key
from assessment.services import regrading
from assessment.services.questions import create_questions, update_question
from assessment.services.quizzes import add_questions, create_quiz
from tests.quizzes import choice, send_file, text_of, upload
from tests.uploads import save, stored

LETTERS = "Student,Q1,Q2,Q3\nKey,A,C,B\nAnn,A,c,A\nBo,B,,B\n"


@pytest.fixture
def empty_quiz(course):
    return create_quiz(course, title="From letters")


def test_letters_become_choice_questions_with_their_responses(as_teacher, empty_quiz):
    save(as_teacher, send_file(as_teacher, empty_quiz, LETTERS))
    empty_quiz.refresh_from_db()
    item = sheet_of(empty_quiz.version_id).items[1]
    assert (item.key.version.kind, item.is_typed_in, item.content["options"]) == ("choice", False, ["A", "B", "C"])
    assert item.key.data == single_key(2, 3)
    assert stored() == {"Ann": [1, 1, 0], "Bo": [0, 0, 1]}
    assert (stored("given"), stored("blanks")) == ({"Ann": [0, 2, 0], "Bo": [1, None, 1]}, {"Ann": [], "Bo": [1]})
    assert upload(empty_quiz, LETTERS) is None


def test_an_empty_cell_may_be_a_question_that_was_not_asked(as_teacher, empty_quiz):
    save(as_teacher, send_file(as_teacher, empty_quiz, LETTERS), empty="unasked")
    assert (stored()["Bo"], stored("blanks")["Bo"]) == ([0, None, 1], [])


def test_a_corrected_key_regrades_the_letters(course, empty_quiz):
    upload(empty_quiz, LETTERS, maxima=[1, 1, 2])
    question = course.questions.get(name="Q3")
    content = question.key.version.content
    update_question(question, Draft("Q3", 2, "choice", content=content, key=single_key(0, 2)))
    regrading.apply_key(question, None)
    assert stored("score") == {"Ann": 4, "Bo": 0}


def test_the_quizs_key_marks_and_the_preview_says_where_the_key_row_differs(as_teacher, quiz):
    preview = send_file(as_teacher, quiz, "Student,Q1,Q2,Q3,Q4\nKEY,A,B,A,A\nAnn,A,B,A,B")
    page = text_of(preview)
    assert "For “Q2” the key row says B, but the quiz&#x27;s key is A" in page
    assert page.count("the key row says") == 1
    save(as_teacher, preview)
    assert (stored(), stored("given")) == ({"Ann": [1, 0, 1, 0]}, {"Ann": [0, 1, 0, 1]})


def test_a_letter_past_the_last_option_is_refused(as_teacher, quiz):
    page = save(as_teacher, send_file(as_teacher, quiz, "Student,Q1,Q2\nKey,A,A\nAnn,A,A\nBo,A,D"))
    assert "row 4: “Bo” chose D, but “Q2” has 2 options" in text_of(page)
    assert not Attempt.objects.exists()


def test_a_question_without_options_is_marked_by_the_key_row_and_never_regraded(course, empty_quiz):
    typed = {"answers": [{"text": "x", "credit": 1, "feedback": ""}], "case_matters": False}
    draft = Draft("Q2", 3, "typed", "Say x", key=typed | {"exact": False, "wildcards": False})
    questions = create_questions(course, [choice(1), draft])
    add_questions(empty_quiz, questions)
    upload(empty_quiz, "Student,Q1,Q2\nKey,A,C\nAnn,A,C")
    assert (stored(), stored("given")) == ({"Ann": [1, 3]}, {"Ann": [0, None]})
    update_question(questions[1], replace(draft, key=draft.key | {"case_matters": True}))
    regrading.apply_key(questions[1], None)
    assert stored() == {"Ann": [1, 3]}


def test_true_or_false_and_several_letters_get_their_own_types(empty_quiz):
    upload(empty_quiz, "Student,Q1,Q2,Q3\nKey,T,AC,A or B\nAnn,true,CA,B\nBo,F,A,*\nCy,T,ABC,A")
    kinds = [item.key.version.kind for item in sheet_of(empty_quiz.version_id).items]
    assert kinds == ["truefalse", "multiple", "choice"]
    assert stored() == {"Ann": [1, 1, 1], "Bo": [0, 0, 0], "Cy": [1, 0, 1]}
    assert stored("given") == {"Ann": [0, [0, 2], 1], "Bo": [1, [0], None], "Cy": [0, [0, 1, 2], 0]}
    assert stored("blanks")["Bo"] == []


def test_letters_add_their_responses_to_points_uploaded_before(quiz):
    upload(quiz, "Student,Q1,Q2,Q3,Q4\nAnn,1,0,1,1")
    upload(quiz, "Student,Q1,Q2\nKey,A,A\nAnn,A,B")
    assert (stored(), stored("given")) == ({"Ann": [1, 0, 1, 1]}, {"Ann": [0, 1, None, None]})


def test_real_letters_give_their_known_reliability(shared, empty_quiz):
    upload(empty_quiz, (shared / "data/quizzes/science12-letters.csv").read_text())
    points = np.array(list(stored().values()))
    length = points.shape[1]
    alpha = length / (length - 1) * (1 - points.var(axis=0).sum() / points.sum(axis=1).var())
    assert (points.shape, round(alpha, 3)) == ((600, 32), 0.798)
