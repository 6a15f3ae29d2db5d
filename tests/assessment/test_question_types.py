import pytest
from django.http import QueryDict
from hypothesis import given
from hypothesis import strategies as st

from assessment.demo.questions import ANGLES_CHECK, NUMBER_AND_ALGEBRA
from assessment.question_types import QUESTION_TYPES
from assessment.question_types.typed import typed_key

TYPED = QUESTION_TYPES["typed"]


@pytest.mark.parametrize(
    ("accepted", "typed", "share"),
    [
        ("Paris", "  pARIS ", 1),
        ("New York", "new   york", 1),
        ("don't", "don’t", 1),
        ("café", "cafe\u0301", 1),
        ("3.5", "3,5", 1),
        ("0.125", "0,125", 1),
        ("3x + 2", "3x+2", 1),
        ("-5", "−5", 1),
        ("café", "cafe", 0),
        ("1 1/2", "11/2", 0),
        ("1.250", "1,250", 0),
        ("x²", "x2", 0),
        ("5", "-5", 0),
    ],
)
def test_typed_answers_forgive_only_what_does_not_change_the_meaning(accepted, typed, share):
    assert TYPED.mark(typed_key([accepted]), typed) == share


def test_capital_letters_can_matter():
    key = typed_key(["Co"], case_matters=True)
    assert (TYPED.mark(key, "Co"), TYPED.mark(key, "CO")) == (1, 0)


@given(st.text(min_size=1).filter(str.strip))
def test_the_accepted_answer_itself_is_always_right(text):
    assert TYPED.mark(typed_key([text]), text) == 1


@pytest.mark.parametrize("sent", ["", "answer=", "answer=2", "answer=-1", "answer=x"])
def test_an_option_that_does_not_exist_is_no_answer(sent):
    assert QUESTION_TYPES["choice"].read({"options": ["a", "b"]}, QueryDict(sent), None) is None


@pytest.mark.parametrize("question", NUMBER_AND_ALGEBRA + ANGLES_CHECK, ids=lambda question: question.stem[:20])
def test_each_demo_question_survives_its_editor_and_marks_its_own_answers(question):
    kind = QUESTION_TYPES[question.kind]
    editor = kind.editor(kind.editor.initial_from(question.content, question.key))
    assert editor.is_valid()
    assert editor.content_and_key() == (question.content, question.key)
    assert kind.mark(question.key, question.right) == 1
    assert not any(kind.mark(question.key, mistake) for mistake in question.mistakes)
