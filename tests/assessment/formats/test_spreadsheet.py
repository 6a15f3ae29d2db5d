import csv
import io

import pytest
from openpyxl import Workbook

from assessment.formats.bank import FormatError
from assessment.formats.spreadsheet import read_spreadsheet
from assessment.formats.spreadsheet_columns import SAMPLE_ROWS


def read(text):
    return read_spreadsheet(text.encode(), "questions.csv")


def only(text):
    bank = read(text)
    assert not bank.skipped
    (question,) = bank.questions
    return question.draft


def test_the_template_shows_each_type_and_reads_alike_from_a_workbook():
    text, book, saved = io.StringIO(), Workbook(), io.BytesIO()
    csv.writer(text).writerows(SAMPLE_ROWS)
    for row in SAMPLE_ROWS:
        book.active.append([{"true": True, "3.33": 3.33, "2": 2}.get(cell, cell) for cell in row])
    book.save(saved)
    bank = read(text.getvalue())
    assert read_spreadsheet(saved.getvalue(), "questions.xlsx") == bank
    assert not bank.skipped
    assert not any(question.warnings for question in bank.questions)
    drafts = {question.draft.kind: question.draft for question in bank.questions}
    assert drafts["choice"].key["credits"] == [0, 1, 0]
    assert (drafts["multiple"].key["credits"], drafts["multiple"].points) == ([0.5, -0.5, 0.5, -0.5], 2)
    assert drafts["truefalse"].key["credits"] == [1, 0]
    assert [answer["text"] for answer in drafts["typed"].key["answers"]] == ["carbon dioxide", "CO2"]
    assert drafts["numerical"].key["answers"] == [{"value": 3.33, "tolerance": 0.05, "credit": 1, "feedback": ""}]
    assert drafts["matching"].content == {"prompts": ["cat", "dog"], "choices": ["foal", "kitten", "puppy"]}
    assert drafts["gaps"].stem == "Water freezes to [[1]] and boils to [[2]]."
    assert drafts["essay"].key["notes"] == "The axis is tilted."


@pytest.mark.parametrize(
    "text",
    [
        "Question,A,B,C,Answer\nQ,ant,bee,cow,b",
        "Unit 3 quiz\n\nQUESTION TEXT;Option A;Option B;Option C;Correct answer\nQ;ant;bee;cow;Bee",
        "Question,Choice 1,Choice 2,Choice 3,Key\nQ,ant,bee,cow,2",
        "Question,Answer 1,Answer 2,Answer 3,Correct\nQ,ant,bee,cow,B",
        "Question,A,B,C,Answer\nQ,ant,bee,cow,Option B",
        "Answer,C,B,A,Question\nB,cow,bee,ant,Q",
        "Question,A,B,Distractor,Answer\nQ,ant,bee,cow,B",
        "Question,A,B,C,D,Answer\nQ,ant,,bee,cow,C",
        "Question,Right answer,Wrong 1,Wrong 2\nQ,bee,cow,ant",
    ],
)
def test_any_usual_layout_gives_the_same_choice(text):
    draft = only(text)
    assert (draft.kind, draft.content["options"], draft.key["credits"]) == ("choice", ["ant", "bee", "cow"], [0, 1, 0])


@pytest.mark.parametrize("title", ["", "Name,Ms Okafor,Term 2\n"])
def test_an_option_that_reads_like_a_heading_is_not_taken_for_the_header(title):
    draft = only(f"{title}Question,A,B,Answer\nWho learns?,Student,Teacher,A\n")
    assert draft.content["options"] == ["Student", "Teacher"]


@pytest.mark.parametrize(
    ("answer", "kind"), [("FALSE", "truefalse"), ("-2,5", "numerical"), ("007", "typed"), ("a*", "typed")]
)
def test_the_answer_tells_the_type(answer, kind):
    draft = only(f"Question;Answer\nQ;{answer}")
    assert draft.kind == kind
    assert not draft.key.get("wildcards")


def test_a_tolerance_may_be_a_share_of_the_answer():
    assert only("Question,Answer,Tolerance\nQ,-200,5%").key["answers"][0]["tolerance"] == 10


def test_rows_share_a_passage_by_its_title():
    first, second = read("Passage title,Passage,Question,Answer\nFox,A tale.,Q,a\nFox,,R,b").questions
    assert first.draft.passage == second.draft.passage
    assert second.draft.passage.text == "A tale."


def test_unread_columns_are_named_once():
    first, second = read("Question,Answer,Level\nQ,a,hard\nR,b,easy").questions
    assert ("“Level”" in first.warnings[0], second.warnings) == (True, [])


@pytest.mark.parametrize(
    ("row", "words"),
    [
        ("Q;;x;y;C;", "none of its options"),
        ("Q;;B;A;A;", "heading of one option and the text of another"),
        ("Q;hotspot;;;x;", "no type “hotspot”"),
        ("Q;;;;;", "no answer"),
        ("Q;numerical;;;1,250;", "could mean"),
        ("Q;;;;x;many", "not a number"),
        ("Q;true/false;;;maybe;", "true or false"),
        ("Q;matching;a;b;;", "prompt -> answer"),
        (";;;;x;", "no text"),
    ],
)
def test_a_broken_row_is_named_and_spares_the_others(row, words):
    bank = read(f"Question;Type;A;B;Answer;Points\n{row}\nGood;;x;y;A;1\n")
    assert [question.draft.stem for question in bank.questions] == ["Good"]
    assert bank.skipped[0].reason.startswith("Row 2: ")
    assert words in bank.skipped[0].reason


@pytest.mark.parametrize("text", ["Student,Score\nAda,3", "%PDF-1.7", ""])
def test_another_kind_of_file_is_refused(text):
    with pytest.raises(FormatError):
        read(text)


def test_words_that_head_a_class_list_do_not_decide_the_separator():
    draft = only("Question,Answer\nWho comes last? teacher; student; parent,parent\n")
    assert draft.stem == "Who comes last? teacher; student; parent"


@pytest.mark.parametrize(
    ("cell", "accepted"),
    [
        ("|x|", ["|x|"]),
        ("P(A|B)", ["P(A|B)"]),
        ("a || b", ["a || b"]),
        ("|x| | abs(x)", ["|x|", "abs(x)"]),
        ("a|b", ["a", "b"]),
    ],
)
def test_a_bar_that_belongs_to_an_answer_does_not_split_it(cell, accepted):
    draft = only(f"Question,Answer\nQ,{cell}\n")
    assert [answer["text"] for answer in draft.key["answers"]] == accepted


def test_several_answers_that_could_be_headings_or_texts_are_not_guessed():
    sheet = 'Question,Option 1,Option 2,Option 3,Answer\nWhich are prime?,2,3,4,"{}"\n'
    (skipped,) = read_spreadsheet(sheet.format("2, 3").encode(), "primes.csv").skipped
    assert "Write “option 2, 3”" in skipped.reason
    assert only(sheet.format("option 1, 2")).key["credits"] == [0.5, 0.5, -1]
