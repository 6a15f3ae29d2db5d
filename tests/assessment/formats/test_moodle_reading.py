from base64 import b64encode
from xml.etree.ElementTree import fromstring

import pytest

from assessment.formats.bank import FormatError
from assessment.formats.moodle import read_moodle
from assessment.media_names import media_name
from assessment.question_types import QUESTION_TYPES

RED, BLUE = (f'<svg xmlns="http://www.w3.org/2000/svg" fill="{colour}"/>'.encode() for colour in ("red", "blue"))


def text(tag, words, inside="", attributes=""):
    return f"<{tag} {attributes}><text><![CDATA[{words}]]></text>{inside}</{tag}>"


def answer(words, fraction, inside=""):
    return text("answer", words, inside, f'fraction="{fraction}"')


def file(name, content, path="/"):
    return f'<file name="{name}" path="{path}" encoding="base64">{b64encode(content).decode()}</file>'


def question(kind, *inside, stem="Q", files="", text_format="html"):
    stem = text("questiontext", stem, files, f'format="{text_format}"')
    return f'<question type="{kind}">{text("name", "N")}{stem}{"".join(inside)}</question>'


def read(*questions):
    return read_moodle(fromstring(f"<quiz>{''.join(questions)}</quiz>"))


def only(*questions):
    bank = read(*questions)
    assert not bank.skipped
    (found,) = bank.questions
    return found


def pair(prompt, choice):
    return text("subquestion", prompt, text("answer", choice))


def word(words, group, tag="selectoption"):
    return text(tag, words, f"<group>{group}</group>")


def unit(name, multiplier):
    return f"<unit><multiplier>{multiplier}</multiplier><unit_name>{name}</unit_name></unit>"


HALVES = (answer("a", 50), answer("b", 50), answer("c", -50))
WORDS = (word("a", 1), word("x", 2), word("b", 1), word("y", 2))
CLOZE = r"{2:SAC:=A\}b#Yes~%50%*c} {:NM:=1,5:0.1~%25%*} {1:MCS:a &amp; b~=&#126;c}"


@pytest.mark.parametrize(
    ("source", "kind", "responses", "expected"),
    [
        (question("multichoice", answer("a", -25), answer("b", 100)), "choice", (0, 1), [0, 1]),
        (question("multichoice", "<single>false</single>", *HALVES), "multiple", ([0, 1], [0], [0, 2]), [1, 0.5, 0]),
        (question("multichoiceset", *HALVES), "multiple", ([0, 1], [0]), [1, 0]),
        (question("truefalse", answer("false", 100), answer("true", 0)), "truefalse", (0, 1), [0, 1]),
        (question("truefalse", answer("Wahr", 100), answer("Falsch", 0)), "truefalse", (0, 1), [1, 0]),
        (question("shortanswer", "<usecase>1</usecase>", answer("Na*", 100)), "typed", ("NaCl", "nacl"), [1, 0]),
        (question("shortanswer", answer(r"2\*3", 100)), "typed", ("2*3", "213"), [1, 0]),
        (
            question("numerical", answer(4, 100, "<tolerance>0.5</tolerance>"), answer("*", 10)),
            *("numerical", ("4.5", "9"), [1, 0.1]),
        ),
        (question("matching", pair("p", "z"), pair("q", "z"), pair("", "y")), "matching", ([1, 1], [1, 0]), [1, 0.5]),
        (
            question("cloze", stem=CLOZE),
            "gaps",
            (["A}b", "1.6", 1], ["a}b", "9", 0], ["abc", None, None]),
            [1, 1 / 16, 0.25],
        ),
        (question("gapselect", *WORDS, stem="[[4]] [[1]] [[4]]"), "gaps", ([1, 0, 1], [0, 0, 0]), [1, 1 / 3]),
    ],
)
def test_keys_mark_as_in_moodle(source, kind, responses, expected):
    draft = only(source).draft
    assert draft.kind == kind
    assert [QUESTION_TYPES[kind].mark(draft.key, response) for response in responses] == pytest.approx(expected)


def test_a_cloze_question_is_worth_its_gaps():
    draft = only(question("cloze", "<defaultgrade>1</defaultgrade>", stem=CLOZE)).draft
    assert (draft.stem, draft.points) == ("[[1]] [[2]] [[3]]", 4)
    assert draft.content["gaps"][2] == {"kind": "choice", "options": ["a & b", "~c"], "shuffle": True}
    assert draft.key["gaps"][0]["answers"][0]["feedback"] == "Yes"


@pytest.mark.parametrize(
    ("path", "topics"), [("$course$/top/Maths/Sets", ("Sets", "hard")), ("top/Default for B", ("hard",))]
)
def test_the_category_and_tags_become_topics(path, topics):
    category = f'<question type="category">{text("category", path)}</question>'
    details = (
        f"<tags>{text('tag', 'hard')}</tags>",
        "<defaultgrade>2.5</defaultgrade>",
        text("graderinfo", "<b>Key</b>"),
    )
    draft = only(category, question("essay", *details, text("generalfeedback", "Well"))).draft
    assert (draft.topics, draft.points, draft.key["notes"], draft.feedback) == (topics, 2.5, "**Key**", "Well")


@pytest.mark.parametrize(
    ("text_format", "stem"),
    [
        ("html", "\\*a\\* b **c**"),
        ("moodle_auto_format", "\\*a\\*\nb **c**"),
        ("plain_text", "\\*a\\*\nb \\<b>c\\</b>"),
        ("markdown", "*a* b **c**"),
    ],
)
def test_each_text_format_keeps_its_meaning(text_format, stem):
    assert only(question("description", stem="*a*\nb <b>c</b>", text_format=text_format)).draft.stem == stem


def test_tags_that_were_left_unescaped_are_kept():
    source = '<question type="essay"><questiontext><text>a <b>b</b> &lt; c</text></questiontext></question>'
    assert only(source).draft.stem == "a **b** < c"


def test_each_text_shows_its_own_files():
    picture = '<img src="@@PLUGINFILE@@/in/a%20b.svg?time=1" alt="dot">'
    options = (answer(picture, 100, file("a b.svg", RED, "/in/")), answer(picture, 0, file("a b.svg", BLUE, "/in/")))
    bank = read(question("multichoice", *options))
    assert bank.questions[0].draft.content["options"] == [f"![dot](media:{media_name(each)})" for each in (RED, BLUE)]
    assert bank.files == {media_name(RED): RED, media_name(BLUE): BLUE}


def test_pictures_in_the_text_itself_and_from_old_files_are_kept():
    data = b64encode(RED).decode()
    inline = question("essay", stem=f'<img src="data:image/svg+xml;base64,{data}">')
    old = question("essay", f"<image>x/a.svg</image><image_base64>{data}</image_base64>", stem="")
    assert [each.draft.stem for each in read(inline, old).questions] == [f"![](media:{media_name(RED)})"] * 2


def test_the_unit_is_the_one_that_the_answer_is_in():
    found = only(question("numerical", answer(2, 100), f"<units>{unit('cm', 100)}{unit('m', 1)}</units>"))
    assert found.draft.content == {"unit": "m"}
    assert "(cm)" in found.warnings[0]


@pytest.mark.parametrize(
    ("source", "words"),
    [
        (question("essay", stem='<img src="@@PLUGINFILE@@/a.png">'), "“a.png” is missing"),
        (question("essay", stem='<a href="@@PLUGINFILE@@/a.pdf">Read</a>', files=file("a.pdf", b"%PDF-1")), "left out"),
        (question("essay", stem='<img src="https://example.org/a.png">'), "another site"),
        (question("essay", "<attachments>1</attachments>"), "attach"),
        (question("essay", text("hint", "Think")), "hints"),
        (question("essay", text("correctfeedback", "Splendid")), "any right"),
        (question("ddwtos", word("a", 1, "dragbox"), word("b", 1, "dragbox"), stem="[[1]]"), "drop-down"),
        (question("matching", pair("p", r"\(x\)"), pair("q", "y")), "formulas"),
        (question("cloze", stem=r"\(x = {1:NM:=2}\)"), "inside a formula"),
        (question("shortanswer", answer("a", 50)), "50%"),
    ],
)
def test_what_is_lost_gets_a_warning(source, words):
    assert words in " ".join(only(source).warnings)


@pytest.mark.parametrize(
    ("broken", "words"),
    [
        (question("calculated"), "calculated"),
        (question("stack"), "“stack”"),
        (question("multichoice", answer("a", "half"), answer("b", 100)), "not a number"),
        (question("truefalse", answer("true", 100), answer("false", 100)), "Exactly one"),
        (question("matching", pair("p", ""), pair("q", "y")), "no partner"),
        (question("cloze", stem="{1:SA:=a} {1:MR:=a~=b~c}"), "Gap 2: Students tick several"),
        (question("cloze", stem="{1:SA:=a"), "closing brace"),
        (question("cloze", stem="[[1]] {1:SA:=a}"), "looks like one"),
        (question("gapselect", *WORDS, stem="[[5]]"), "[[5]]"),
        (question("essay", "<responseformat>noinline</responseformat>"), "uploading"),
    ],
)
def test_a_question_that_cannot_be_taken_is_named_and_spares_its_neighbours(broken, words):
    bank = read(question("essay"), broken, question("essay"))
    assert len(bank.questions) == 2
    (skipped,) = bank.skipped
    assert (skipped.name, skipped.reason[:11]) == ("N", "Question 2 ")
    assert words in skipped.reason


@pytest.mark.parametrize("source", ["<html/>", "<quiz><title/></quiz>"])
def test_other_xml_is_refused(source):
    with pytest.raises(FormatError, match="not a Moodle XML"):
        read_moodle(fromstring(source))


def test_a_tag_can_be_the_thing_to_match():
    found = only(question("matching", pair("Line break", "<br>"), pair("End of a paragraph", "</p>")))
    assert (found.draft.content["choices"], found.draft.key["matches"]) == (["</p>", "<br>"], [1, 0])


def test_a_list_keeps_the_numerals_that_its_style_gives_it():
    stem = '<ol style="list-style-type: upper-roman;"><li>Iron</li><li>Tin</li></ol>'
    assert '<ol type="I">' in only(question("essay", stem=stem)).draft.stem


@pytest.mark.parametrize(
    ("attribute", "warned"),
    [
        ('style="color: #e03e2d;"', ["colours"]),
        ('style="background-color: rgb(255, 255, 0)"', ["colours"]),
        ('color="Red"', ["colours"]),
        ('lang="de" class="multilang"', ["languages"]),
        ('style="color: rgb(29, 33, 37); background-color: #fff"', []),
        ('style="color: inherit"', []),
    ],
)
def test_lost_colours_and_merged_languages_are_pointed_out(attribute, warned):
    warnings = only(question("essay", stem=f"Explain <span {attribute}>this</span>, as in color: red.")).warnings
    assert [word for word in ("colours", "languages") for warning in warnings if word in warning] == warned
