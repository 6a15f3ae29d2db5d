import pytest

from assessment.formats.aiken import read_aiken
from assessment.formats.bank import FormatError

GOOD = "Good?\nA) yes\nB) no\nANSWER: A\n"


@pytest.mark.parametrize(
    "text",
    [
        "Sum?\nA) 3\nB) 4\nANSWER: B",
        "Sum?\r\n\r\nA. 3\r\n\r\nB. 4\r\n\r\nANSWER:B \r\n",
        "Sum?\r a)3\r b)4\rAnswer : b.",
        "Sum?\n(A) 3\n(B) 4\nCorrect answer: B) 4\n",
    ],
)
def test_any_usual_spelling_gives_the_same_question(text):
    (question,) = read_aiken(text).questions
    assert (question.draft.stem, question.draft.content["options"]) == ("Sum?", ["3", "4"])
    assert (question.draft.kind, question.draft.key["credits"], question.warnings) == ("choice", [0, 1], [])


@pytest.mark.parametrize(
    "stem", ["A. Lincoln was?", "A.D. 1066 saw?", "Which hold?\nI. one\nII. two", r"\(a<b\) for $5?"]
)
def test_a_stem_may_look_like_an_option_and_run_over_lines(stem):
    assert read_aiken(f"{stem}\nA) x\nB) y\nANSWER: A").questions[0].draft.stem == stem


def test_a_wrapped_option_is_joined_with_a_warning():
    (question,) = read_aiken("Q\nA) one\nmore\nB) two\nANSWER: A").questions
    assert question.draft.content["options"] == ["one\nmore", "two"]
    assert question.warnings == ["Line 3 was read as part of option A."]


def test_the_answer_goes_by_letter_when_one_is_skipped():
    (question,) = read_aiken("Q\nA) x\nC) y\nD) z\nANSWER: C").questions
    assert (question.draft.key["credits"], question.warnings) == ([0, 1, 0], ["The options skip a letter."])


def test_several_letters_are_all_ticked():
    (question,) = read_aiken("Q\nA) x\nB) y\nC) z\nANSWER: A, C").questions
    assert (question.draft.kind, question.draft.key["credits"]) == ("multiple", [0.5, -1, 0.5])
    assert question.warnings


@pytest.mark.parametrize(
    ("broken", "reason"),
    [
        ("Q\nA) x\nB) y", "Lines 5–7: It has no ANSWER"),
        ("Q\nA) x\nANSWER: A", "Lines 5–7: It has fewer"),
        ("Q\nA) x\nB) y\nANSWER: C", "Lines 5–8: The ANSWER line"),
        ("Q\nA) x\nB) y\nANSWER: Both", "Lines 5–8: The ANSWER line"),
        ("Q\nA) x\nB) y\nB) z\nANSWER: B", "Lines 5–9: Two options"),
        ("A) x\nB) y\nANSWER: B", "Lines 5–7: There is no question"),
        ("Q\nANSWER: A", "Lines 5–6: It has no options"),
    ],
)
def test_a_broken_question_is_named_with_its_lines_and_spares_its_neighbours(broken, reason):
    bank = read_aiken(f"{GOOD}{broken}\n{GOOD}")
    assert [question.draft.stem for question in bank.questions] == ["Good?", "Good?"]
    (skipped,) = bank.skipped
    assert skipped.reason.startswith(reason)


@pytest.mark.parametrize(("text", "words"), [(GOOD + "Q\nA) x\nB", "line 5"), ("Q {T}", "not an Aiken")])
def test_a_truncated_or_foreign_file_is_refused(text, words):
    with pytest.raises(FormatError, match=words):
        read_aiken(text)
