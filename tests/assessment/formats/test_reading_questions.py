import io
import json
import zipfile
from collections import Counter
from contextlib import suppress
from copy import deepcopy
from dataclasses import replace
from xml.etree.ElementTree import fromstring, tostring

import pytest
from django.core.management import CommandError, call_command
from hypothesis import given, settings
from hypothesis import strategies as st

from assessment.drafts import SharedText
from assessment.formats.bank import Bank, FormatError
from assessment.formats.checking import checked
from assessment.formats.reading import read_questions
from assessment.formats.spreadsheet_columns import SAMPLE_ROWS
from assessment.question_types import QUESTION_TYPES
from assessment.views.previews import preview_of
from eduadapt import limits
from eduadapt.tables import download
from tests import qti
from tests.qti import box, choice_item, choices, declared, equal, item, item2, listing, png, quiz_xml, rule, zipped
from tests.quizzes import choice

AIKEN = "Which is \\(\\frac{F}{m}\\)?\nA. speed\nB. acceleration\nANSWER: B\n"
MOODLE = (
    '<quiz><question type="essay"><name><text>E</text></name><questiontext><text>Why?</text></questiontext>'
    "</question></quiz>"
)
TABLE = "Question;A;B;Answer\nMétal?;wood;iron;B\n"
BOMB = '<?xml version="1.0"?><!DOCTYPE quiz [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;&a;">]><quiz>&b;</quiz>'


def kinds(content, name="questions.txt"):
    return [each.draft.kind for each in read_questions(content, name).questions]


@pytest.mark.parametrize(
    ("content", "kind"),
    [
        (b"<b>Iron</b> is a metal. {T}", "truefalse"),
        (b"Question, please: which?\n{=iron ~wood}", "choice"),
        (AIKEN.encode("utf-16"), "choice"),
        (AIKEN.replace("\n", "\r").encode(), "choice"),
        (b"\xef\xbb\xbf" + MOODLE.encode(), "essay"),
        (TABLE.encode("cp1252"), "choice"),
        (b"\n" + quiz_xml(choice_item()), "choice"),
        (b'<!DOCTYPE questestinterop SYSTEM "qti.dtd">' + quiz_xml(choice_item()).partition(b"?>")[2], "choice"),
    ],
)
def test_the_format_is_told_from_the_content(content, kind):
    assert kinds(content) == [kind]


def test_a_workbook_is_not_taken_for_a_package():
    workbook = download({"Questions": SAMPLE_ROWS}, filename="t", format="xlsx").content
    assert len(kinds(workbook, "t.zip")) == len(SAMPLE_ROWS) - 1


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (png(), "not a file of questions"),
        (b"%PDF-1.7 {=x}", "not a file of questions"),
        (b"Dear parents, the trip is on Friday.", "not a file of questions"),
        (b"<!DOCTYPE html><html><p>Sign in<br></html>", "not a file of questions"),
        (b"<questestinterop/>", "holds no questions"),
        (quiz_xml(choice_item())[:-30], "cut off"),
        (qti.picture_quiz()[:-30], "cut off"),
        (zipped({"quiz.xml": quiz_xml(choice_item())[:-30]}), "quiz.xml: The XML is cut off"),
        (zipped({"word/document.xml": "<document/>"}), "holds no questions in QTI"),
        (BOMB.encode(), "entities"),
        (BOMB.encode("utf-16"), "entities"),
        (zipped({"imsmanifest.xml": BOMB}), "entities"),
        (b'<?xml version="1.0" encoding="nonesuch"?><quiz/>', "encoding"),
        (b"<quiz>" + b"<a>" * 5000, "nested"),
        (zipped({"../quiz.xml": quiz_xml(choice_item())}), "outside its own folder"),
        (zipped({"a\\..\\..\\quiz.xml": ""}), "outside its own folder"),
        (zipped({"/quiz.xml": ""}), "outside its own folder"),
        (zipped({"quiz.xml": quiz_xml(choice_item())}, zipfile.ZIP_BZIP2), "unusual compression"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_its_cause(content, cause):
    with pytest.raises(FormatError, match=cause):
        read_questions(content, "questions.txt")


@pytest.mark.parametrize(
    ("limit", "value", "cause"),
    [
        ("MAX_UPLOAD_BYTES", 100, "larger than"),
        ("MAX_UNPACKED_BYTES", 1000, "unpacks to more"),
        ("MAX_ARCHIVE_FILES", 1, "more than 1 files"),
        ("MAX_XML_BYTES", 1000, "MB of XML"),
        ("MAX_XML_ELEMENTS", 10, "more than 10 XML elements"),
        ("MAX_QUESTIONS", 2, "more than 2 questions"),
    ],
)
def test_a_limit_that_is_costly_to_reach_holds_when_it_is_lowered(monkeypatch, limit, value, cause):
    monkeypatch.setattr(limits, limit, value)
    with pytest.raises(FormatError, match=cause):
        read_questions(qti.picture_quiz(), "quiz.zip")


def test_a_passage_counts_once_for_each_question_that_repeats_it(monkeypatch):
    content = quiz_xml(item("text_only", "word " * 2000, name="S"), choice_item(parent_stimulus_item_ident="S") * 9)
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 2 * len(content))
    with pytest.raises(FormatError, match="MB of text"):
        read_questions(content, "quiz.xml")


def test_an_archive_that_understates_its_size_is_refused():
    content = bytearray(zipped({"quiz.xml": quiz_xml(choice_item()) + b" " * 100_000}))
    size_at = content.rindex(b"PK\x01\x02") + 24
    content[size_at : size_at + 4] = (2000).to_bytes(4, "little")
    with pytest.raises(FormatError, match="damaged"):
        read_questions(bytes(content), "quiz.zip")


def check(**fields):
    bank = Bank()
    bank.add(replace(choice(1), **fields))
    bank.add_file(png())
    return checked(bank)


def test_what_can_be_mended_is_mended():
    content = {"options": ["a\0b\ud800", " "], "shuffle": True}
    bank = check(name="n\n" * 200, points=0, content=content, topics=["t" * 99, ""], passage=SharedText("", "x\0"))
    (question,) = bank.questions
    draft = question.draft
    assert (len(draft.name), draft.points, list(map(len, draft.topics)), draft.passage.text) == (100, 0.01, [80], "x ")
    assert draft.content["options"] == ["a b ", "(blank)"]
    assert (len(question.warnings), bank.files) == (2, {})


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({"stem": "x" * (limits.MAX_TEXT_LENGTH + 1)}, "characters"),
        ({"points": float("nan")}, "not a number"),
        ({"key": {"credits": [float("inf"), 0], "feedback": ["", ""]}}, "not a number"),
        ({"key": {"credits": [0, -1], "feedback": ["", ""]}}, "No answer is marked as right"),
        ({"key": {"credits": [2, 0], "feedback": ["", ""]}}, "worth more"),
        ({"key": {"credits": [1], "feedback": [""]}}, "incomplete"),
        ({"kind": "multiple"}, "incomplete"),
        ({"content": {"options": ["a"] * 201, "shuffle": True}}, "more than 200"),
        ({"kind": "matching", "content": {"prompts": ["a"], "choices": ["b"]}, "key": {"matches": [1]}}, "incomplete"),
        (
            {
                "kind": "gaps",
                "stem": "[[1]] [[1]]",
                "content": {"gaps": [{"kind": "choice", **choice(1).content}]},
                "key": {"gaps": [{"weight": 1, **choice(1).key}]},
            },
            "exactly once",
        ),
    ],
)
def test_a_question_that_could_not_be_stored_or_marked_is_skipped(fields, reason):
    bank = check(**fields)
    assert (bank.questions, [reason in each.reason for each in bank.skipped]) == ([], [True])


def command_output(path):
    output = io.StringIO()
    call_command("check_questions", str(path), stdout=output)
    return json.loads(output.getvalue())


def test_the_command_prints_keys_and_what_is_skipped_without_a_database(tmp_path):
    several = item("multiple_answers", "Which?", listing("ab"), rule(f"<and>{equal('a')}<not>{equal('b')}</not></and>"))
    (tmp_path / "quiz.xml").write_bytes(quiz_xml(several, item("calculated", "?", name="Sum")))
    found = command_output(tmp_path / "quiz.xml")
    assert [(each["type"], each["several"], each["answers"]) for each in found["questions"]] == [
        ("choice", True, [{"text": "a", "credit": 1}, {"text": "b", "credit": -1}])
    ]
    assert [each["name"] for each in found["skipped"]] == ["Sum"]


def test_the_command_names_the_file_and_the_cause(tmp_path):
    (tmp_path / "cut.xml").write_text("<quiz>\n<question")
    with pytest.raises(CommandError, match=r"cut\.xml: The XML is cut off .*line 2"):
        command_output(tmp_path / "cut.xml")
    with pytest.raises(CommandError, match=r"absent\.gift: No such file"):
        command_output(tmp_path / "absent.gift")


def test_every_item_of_the_public_files_is_imported_or_named(shared):
    for name, expected in json.loads((shared / "formats/expected.json").read_text()).items():
        found = command_output(shared / "formats" / name)
        assert len(found["questions"]) + len(found["skipped"]) == expected["items"], name
        assert len(found["questions"]) >= expected["importable"], name
        assert Counter(each["type"] for each in found["questions"]) >= Counter(expected.get("types", {})), name


SCORED = '<setOutcomeValue identifier="SCORE"><sum><mapResponse identifier="R"/></sum></setOutcomeValue>'
TESTED = '<equal toleranceMode="relative" tolerance="5"><variable identifier="R"/><correct identifier="R"/></equal>'
MATCH_SET = f"<simpleMatchSet>{choices('simpleAssociableChoice', 'ab')}</simpleMatchSet>"
VALID_XML = [
    quiz_xml(choice_item(parent_stimulus_item_ident="S"), item("text_only", "Read", name="S")),
    quiz_xml(item(None, "?", listing("ab", attributes='rcardinality="Multiple"'), rule(equal("a"), 1, "Add"))),
    quiz_xml(item("numerical", "?", box(), rule(equal(1, tag="vargte") + equal(2, tag="varlte")))),
    quiz_xml(item("fill_in_multiple_blanks", "[x]", listing("ab", "response_x"), rule(equal("a", "response_x")))),
    quiz_xml(
        item(
            "matching", "?", listing("ab", "x", "X") + listing("ab", "y", "Y"), rule(equal("a", "x") + equal("b", "y"))
        )
    ),
    item2(
        declared([3], {3: 1}, base="float"),
        '<p>How far? <textEntryInteraction responseIdentifier="R"/> m</p>',
        f"<responseCondition><responseIf>{TESTED}{SCORED}</responseIf></responseCondition>",
    ),
    item2(
        declared(["a b", "b a"], cardinality="multiple"),
        f'<matchInteraction responseIdentifier="R"><prompt>?</prompt>{MATCH_SET * 2}</matchInteraction>',
    ),
]
ODD_VALUES = [
    "",
    "0",
    "-1",
    "1e299",
    "1e-299",
    "NaN",
    "R",
    "a",
    "SCORE",
    "<b",
    "[[1]]",
    "\uf8f07\uf8f1",
    "../x",
    "multiple",
]


def assert_refused_or_usable(content):
    with suppress(FormatError):
        for question in read_questions(content, "file").questions:
            draft = question.draft
            json.dumps([draft.points, draft.content, draft.key], allow_nan=False)
            assert draft.stem and QUESTION_TYPES[draft.kind].show(draft.stem, draft.content, None, 1)
            assert preview_of(question, number=1, is_known=False, media_folder="/")


@settings(max_examples=300)
@given(st.sampled_from(VALID_XML), st.randoms(use_true_random=True))
def test_no_change_to_the_elements_of_a_qti_file_breaks_the_reader(content, chance):
    root = fromstring(content)
    for _ in range(chance.randint(1, 4)):
        target, other = chance.choices(list(root.iter()), k=2)
        match chance.randrange(6):
            case 0 if len(target):
                target.remove(chance.choice(list(target)))
            case 1:
                target.insert(0, deepcopy(other))
            case 2:
                target.tag = other.tag
            case 3 if target.attrib:
                target.set(chance.choice(list(target.attrib)), chance.choice(ODD_VALUES))
            case 4 if target.attrib:
                del target.attrib[chance.choice(list(target.attrib))]
            case _:
                target.text = chance.choice(ODD_VALUES)
    assert_refused_or_usable(tostring(root))


@settings(max_examples=300)
@given(
    st.sampled_from([qti.picture_quiz(), zipped({"a.xml": VALID_XML[-1]}), VALID_XML[0]]),
    st.randoms(use_true_random=True),
)
def test_no_change_to_the_bytes_of_a_file_or_archive_breaks_the_reader(content, chance):
    changed = bytearray(content)
    for _ in range(chance.randint(1, 3)):
        at = chance.randrange(len(changed))
        changed[at : at + chance.choice([1, 1, 1, 0, 9])] = chance.randbytes(1)
    assert_refused_or_usable(bytes(changed))
