import pytest

from assessment.drafts import Draft, SharedText
from assessment.formats.bank import FormatError
from assessment.formats.gift import read_gift, write_gift
from assessment.question_types import QUESTION_TYPES


def only(text):
    bank = read_gift(text)
    assert not bank.skipped
    (question,) = bank.questions
    return question


def marks(text, *responses):
    draft = only(text).draft
    return [QUESTION_TYPES[draft.kind].mark(draft.key, response) for response in responses]


def test_a_choice_keeps_its_name_topics_credits_and_feedback():
    question = only(
        "$CATEGORY: $course$/top/Science/Air//Water\n// [tag:gases]\n"
        "::Gas\\: 1::Most of air is? {\n=nitrogen#Yes\n// a remark\n~%25%oxygen\n~argon#No\n####About 78%.\n}"
    )
    content = {"options": ["nitrogen", "oxygen", "argon"], "shuffle": True}
    key = {"credits": [1, 0.25, 0], "feedback": ["Yes", "", "No"]}
    assert question.draft == Draft(
        "Gas: 1", 1, "choice", "Most of air is?", content, key, "About 78%.", ("Air/Water", "gases")
    )
    assert not question.warnings


@pytest.mark.parametrize(
    ("text", "kind", "responses", "expected"),
    [
        ("Q{~%33.33333%a ~%33.33333%b ~%33.33333%c ~%-100%d}", "multiple", ([0, 1, 2], [0], [0, 3]), [1, 1 / 3, 0]),
        ("Q{F}", "truefalse", (0, 1), [0, 1]),
        ("Q{true}", "truefalse", (0, 1), [1, 0]),
        ("Q{=%0%red* =%50%*dish =a\\=b}", "typed", ("reddish", "Radish", "a=b", "c"), [0, 0.5, 1, 0]),
        ("Q{#5:0.5}", "numerical", ("5.5", "5.6"), [1, 0]),
        ("Q{#0.1..0.2}", "numerical", ("0.1", "0.2", "0.21"), [1, 1, 0]),
        ("Q{# =-2,5 =%50%-2:1 ~#No}", "numerical", ("-2.5", "-1", "7"), [1, 0.5, 0]),
        ("Q{=b -> 2 =a -> 1 = -> 0}", "matching", ([2, 1], [2, 0]), [1, 0.5]),
        ("A {=b} c {~d =e} f {#3}.", "gaps", (["b", 1, "3"], ["b", 0, None]), [1, 1 / 3]),
        ("A {3:SA:=b} c {1:NM:=2}", "gaps", (["b", None],), [0.75]),
    ],
)
def test_keys_mark_as_written(text, kind, responses, expected):
    assert only(text).draft.kind == kind
    assert marks(text, *responses) == pytest.approx(expected)


def test_true_or_false_gives_the_feedback_for_a_wrong_answer_first():
    assert only("Q{T#wrong#right}").draft.key["feedback"] == ["right", "wrong"]
    assert only("Q{F#wrong#right}").draft.key["feedback"] == ["wrong", "right"]


@pytest.mark.parametrize(
    ("text", "stem"),
    [
        ("The {=sun ~moon} is a star.", "The _____ is a star."),
        ("Ratio 1:2 = half? {T}", "Ratio 1:2 = half?"),
        ("What does <p> do &amp; why?\\nSay. {}", "What does <p> do & why?\nSay."),
        ("One\n<b>two</b> {}", "One **two**"),
        ("[plain]<b>a</b> {}", "<b>a</b>"),
        ("[markdown]**a**\nb \\(c*d*e\\) {}", "**a** b \\(c*d*e\\)"),
        (r"\\(\\frac\{1\}\{2\} \= x\\) {}", r"\(\frac{1}{2} = x\)"),
        (r"\(\frac{1}{2} \neq x\) {}", r"\(\frac{1}{2} \neq x\)"),
    ],
)
def test_the_stem_keeps_its_meaning(text, stem):
    assert only(text).draft.stem == stem


@pytest.mark.parametrize(
    ("answers", "options"),
    [(r"=\(x=1\) ~$$x=\sqrt{2}$$", [r"\(x=1\)", r"$$x=\sqrt{2}$$"]), ("~$5 =$6 ~7$ ~8$", ["$5", "$6", "7$", "8$"])],
)
def test_formulas_and_prices_in_options_stay_whole(answers, options):
    assert only(f"Q{{{answers}}}").draft.content["options"] == options


def test_a_tag_belongs_to_the_question_that_it_touches():
    bank = read_gift("A {T}\n// [tag:b]\nB {T}\n\nC {T}\n// [tag:c]\n\n// [tag:none]\n\nD {T}")
    assert [question.draft.topics for question in bank.questions] == [(), ("b",), ("c",), ()]


def test_options_that_name_one_another_keep_their_order():
    assert not only("Q{~a ~b =All of the above}").draft.content["shuffle"]


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_missing_and_spare_empty_lines_change_nothing(ending):
    lines = ["One {T}", "::2::Two {", "=a", "", "~b", "}", "Three {#1:2}", "", "::4::", "", "Four", "", "{=x}"]
    drafts = [question.draft for question in read_gift(ending.join(lines)).questions]
    assert [(draft.stem, draft.kind) for draft in drafts] == [
        *(("One", "truefalse"), ("Two", "choice"), ("Three", "numerical"), ("Four", "typed"))
    ]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Q{=a =b ~c}", "2 are right"),
        ("Q{~%50%a ~%20%b ~%-50%c}", "70%"),
        ("Q{~%50%a ~%50%b ~c}", "ticking every option"),
        ("Q{\n=a#since 1+1=2\n~b\n}", "mid-line"),
        ("Q{=a =%50%b ~c}", "percentage"),
        ("Q{#1,250}", "decimal mark"),
        ("The set {1, 2} is small.", "does not start"),
        ('[html]<img src\\="a.png">Q{T}', "“a.png” is missing"),
    ],
)
def test_what_is_odd_gets_a_warning(text, words):
    assert words in " ".join(only(text).warnings)


@pytest.mark.parametrize(
    ("broken", "words"),
    [
        ("Q{=a ~b", "braces"),
        ("Q =a ~b}", "braces"),
        ("Q{~a ~b}", "No answer"),
        ("Q{#five}", "not a number"),
        ("Q{#1e999}", "not a number"),
        ("Q{=a -> b =c}", "pair"),
        ("Q{~%200%a ~b}", "200%"),
        ("{T}", "no text"),
        ("Sets {a} and {b}? {T}", "several pairs"),
    ],
)
def test_a_broken_question_is_named_with_its_line_and_spares_its_neighbours(broken, words):
    bank = read_gift(f"Before {{T}}\n\n{broken}\n\nAfter {{F}}\n")
    assert [question.draft.stem for question in bank.questions] == ["Before", "After"]
    (skipped,) = bank.skipped
    assert skipped.reason.startswith("Line 3: ")
    assert words in skipped.reason


@pytest.mark.parametrize(("text", "words"), [("A {T}\n\nB {=a ~", "line 3"), ("Dear class,\n\nhello", "not a GIFT")])
def test_a_truncated_or_foreign_file_is_refused(text, words):
    with pytest.raises(FormatError, match=words):
        read_gift(text)


def test_an_export_reads_back_the_same():
    source = (
        "// [tag:a\\]b]\n::1 \\:\\: <&>::[markdown]**Set** \\{x\\} \\= \\(\\\\nu\\)?"
        "{=\\~a#b\\#c ~%50%%5% ~[html]&\\#91;plain]x####d}\n\n"
        "Q{~%50%a ~%50%b ~%-100%c}\n\nQ{F#a#b}\n\nQ{=a\\}*#b =%50%c}\n\nQ{#=1e-7:1e-8 ~#no}\n\n"
        "Q{=[html]a-&gt;b -> c<d = -> e}\n\nQ{####a}\n\n::Note::Read."
    )
    drafts = [question.draft for question in read_gift(source).questions]
    text, skipped, losses = write_gift(drafts)
    assert len(drafts) == 8
    assert [question.draft for question in read_gift(text).questions] == drafts
    assert skipped == losses == []


def test_an_export_names_what_it_cannot_hold():
    gaps, partial, arrow = (only(text).draft for text in ("::G::{=a} {=b}", "::P::Q{=%50%a ~b}", "::A::Q{a->b}"))
    key = {"rubric": [{"criterion": "Clear", "points": 3}], "notes": ""}
    essay = Draft("E", 3, "essay", f"![map](media:{'a' * 32}.png)", {}, key, passage=SharedText("Title", "Story"))
    text, skipped, (loss,) = write_gift([gaps, partial, arrow, essay])
    assert [each.name for each in skipped] == ["G", "P", "A"]
    assert all(word in loss for word in ("“E”", "pictures", "points", "passage", "rubric"))
    assert only(text).draft.stem == "**Title**\n\nStory\n\n---\n\n[map]"
