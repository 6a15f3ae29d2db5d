from urllib.parse import urlencode

import pytest
from bs4 import BeautifulSoup
from django.http import QueryDict
from hypothesis import given
from hypothesis import strategies as st

from assessment.demo.questions import ANGLES_CHECK, NUMBER_AND_ALGEBRA
from assessment.question_types import QUESTION_TYPES
from assessment.question_types.editors import EDITORS
from assessment.question_types.typed import typed_key
from tests.every_type import EVERY_TYPE, RESPONSES, number_key
from tests.html_forms import sent_by

TYPED, NUMERICAL, GAPS = (QUESTION_TYPES[name] for name in ("typed", "numerical", "gaps"))


@pytest.mark.parametrize(
    ("accepted", "typed", "share"),
    [
        ("Paris", "  pARIS ", 1),
        ("New York", "new   york", 1),
        ("don't", "don’t", 1),
        ("café", "cafe\u0301", 1),
        ("3.5", "3,5", 1),
        ("0.125", "0,125", 1),
        ("3.5 cm", "3,5cm", 1),
        ("€2.50", "€ 2,50", 1),
        ("12,5 %", "12.5%", 1),
        ("1.250 kg", "1,250 kg", 0),
        ("2,4-dinitrophenol", "2, 4-dinitrophenol", 1),
        ("1,3 and 5", "1, 3 and 5", 1),
        ("9.8 m/s2", "9,8m/s2", 1),
        ("Donau\u00addampfer\u200b", "Donaudampfer", 1),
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
def test_each_demo_question_marks_its_own_answers(question):
    kind = QUESTION_TYPES[question.kind]
    assert kind.mark(question.key, question.right) == 1
    assert not any(kind.mark(question.key, mistake) for mistake in question.mistakes)


def shown(draft, response=None, seed=None):
    return QUESTION_TYPES[draft.kind].show(draft.stem, draft.content, response, seed)


def test_the_contract_covers_every_type():
    assert set(EVERY_TYPE) == set(QUESTION_TYPES) == set(EDITORS)
    assert set(RESPONSES) == {name for name, each in QUESTION_TYPES.items() if each.is_scored} - {"essay"}


@pytest.mark.parametrize("seed", [None, 1, 2])
@pytest.mark.parametrize("name", QUESTION_TYPES)
def test_every_type_reads_back_the_response_that_it_shows(name, seed):
    kind, draft = QUESTION_TYPES[name], EVERY_TYPE[name]
    written = ["<b>One</b>\n\nTwo"] if name == "essay" else []
    for response in [None, *RESPONSES.get(name, written)[:2]]:
        page = BeautifulSoup(shown(draft, response, seed), "html.parser")
        assert kind.read(draft.content, sent_by(page), seed) == response
        assert len(page.select("#stem")) == 1
        inputs = page.select("input, select, textarea")
        assert all(each["name"].startswith("answer") and not each.has_attr("required") for each in inputs)
        assert all(each["autocorrect"] == "off" for each in page.select("input:not([type])"))


@pytest.mark.parametrize("name", RESPONSES)
def test_every_type_marks_and_words_its_responses(name):
    kind, draft, (right, other, share) = QUESTION_TYPES[name], EVERY_TYPE[name], RESPONSES[name]
    assert (kind.mark(draft.key, right), kind.mark(draft.key, other)) == (1, pytest.approx(share))
    assert kind.is_all_or_nothing(draft.key) == (share == 0)
    assert kind.objection(draft.content, right) == ""
    assert kind.response_text(draft.content, right) != kind.response_text(draft.content, other)
    assert kind.show_response(draft.content, right) != kind.show_response(draft.content, other)
    assert kind.key_text(draft.content, draft.key) and kind.show_key(draft.content, draft.key)
    assert kind.unmatched(draft.key, right) == []
    assert bool(kind.unmatched(draft.key, other)) == kind.is_typed
    for gap, text in kind.unmatched(draft.key, other):
        accepted = kind.accepting(draft.key, gap, text)
        assert kind.mark(accepted, other) > share
        assert (kind.mark(accepted, right), kind.unmatched(accepted, other)) == (1, [])


JUNK = st.text(max_size=12) | st.sampled_from(["0", "1", "<script>", "1e999", "1/0", "\0", "²"])


@given(st.dictionaries(st.sampled_from(["answer", "answer_0", "answer_1", "answer_2"]), JUNK))
def test_whatever_is_sent_can_be_marked_and_stays_text(sent):
    for name, kind in QUESTION_TYPES.items():
        draft = EVERY_TYPE[name]
        if (response := kind.read(draft.content, QueryDict(urlencode(sent)), 3)) is not None:
            assert kind.is_marked_by_hand or 0 <= kind.mark(draft.key, response) <= 1
            html = shown(draft, response) + kind.show_response(draft.content, response)
            assert "<script>" not in html + kind.explain(draft.key, response)
            assert "\0" not in html


@pytest.mark.parametrize(
    ("pattern", "typed", "share"),
    [
        ("*cell*", "a red blood Cell!", 1),
        ("* cat", "big, cat", 1),
        ("* cat", "bobcat", 0),
        ("5 *", "5 cats", 1),
        ("5 *", "55 cats", 0),
        ("2\\*3", "2 * 3", 1),
        ("2\\*3", "213", 0),
        ("a?[b]", "a?[b]", 1),
        ("a?", "ab", 0),
        ("*a" * 30 + "b", "a" * 400, 0),
    ],
)
def test_only_a_bare_star_is_a_wildcard(pattern, typed, share):
    assert TYPED.mark(typed_key([pattern]) | {"wildcards": True}, typed) == share


def test_an_exact_answer_forgives_only_case():
    key = typed_key(["a, b"]) | {"exact": True}
    assert [TYPED.mark(key, typed) for typed in ("A, B", "a,b")] == [1, 0]


def test_the_first_match_decides_and_a_catch_all_leaves_variants_to_accept():
    rows = [("Lima", 1, ""), ("L*a", 0.5, "Spelling"), ("*", 0, "Look again")]
    answers = [{"text": text, "credit": credit, "feedback": feedback} for text, credit, feedback in rows]
    key = typed_key([]) | {"wildcards": True, "answers": answers}
    assert [TYPED.mark(key, typed) for typed in ("Lima", "Lyma", "Cusco")] == [1, 0.5, 0]
    assert "Spelling" in TYPED.explain(key, "Lyma")
    assert (TYPED.unmatched(key, "Lyma"), TYPED.unmatched(key, "C*")) == ([], [(0, "C*")])
    assert [TYPED.mark(TYPED.accepting(key, 0, "C*"), typed) for typed in ("C*", "Cusco")] == [1, 0]


@pytest.mark.parametrize(
    ("value", "right", "wrong"),
    [
        (
            -1.5,
            ["-1,5", "−1.5", "– 1.50", "-3/2", "-1 1/2", "-1½", "-15e-1", "-1.5 m/s²", "-1,5m/s^2"],
            ["1.5", "--1.5"],
        ),
        (1250, ["1 250", "1,250", "1.250,0", "1.25E3", "1,25 × 10³", "1.25*10^3", "１２５０"], ["1.250", "1250 km"]),
        (3.142, ["3,142", "+3.142"], ["3142", "3,1,42", "nan", "1/0"]),
        (6.02e-23, ["6.02e-23", "6.02x10^(-23)", "6,02·10⁻²³"], ["0", "6.03e-23"]),
        (1000, ["10³", "10^3"], ["103"]),
    ],
)
def test_numbers_are_read_as_students_type_them(value, right, wrong):
    def mark(typed):
        response = NUMERICAL.read({"unit": "m/s²"}, QueryDict(urlencode({"answer": typed})), None)
        return NUMERICAL.mark(number_key(value), response)

    assert [typed for typed in right + wrong if mark(typed)] == right


def test_the_edge_of_a_tolerance_counts():
    assert [NUMERICAL.mark(number_key(0.3, 0.1), typed) for typed in ("0.2", "0.4", "0.4001")] == [1, 1, 0]


def test_words_in_place_of_a_number_are_objected_to():
    assert "Gap 3: Type a number of km" in GAPS.objection(EVERY_TYPE["gaps"].content, [None, None, "far"])


def test_multiple_response_adds_up_its_credits_unless_it_is_all_or_nothing():
    key = {"credits": [0.333, 0.333, 0.333, -0.5], "feedback": ["", "", "", "No"], "all_or_nothing": False}
    ticks, kind = ([0, 1, 2], [0, 1, 3], [3]), QUESTION_TYPES["multiple"]
    assert [kind.mark(key, each) for each in ticks] == [1, pytest.approx(0.166), 0]
    assert [kind.mark(key | {"all_or_nothing": True}, each) for each in ticks] == [1, 0, 0]
    assert [bool(kind.explain(key, each)) for each in ticks] == [False, True, True]


@pytest.mark.parametrize("seed", [None, 5])
@pytest.mark.parametrize("shuffle", [True, False])
def test_a_drop_down_looks_the_same_whichever_option_was_written_first(seed, shuffle):
    def page(options):
        return GAPS.show("[[1]]", {"gaps": [{"kind": "choice", "options": options, "shuffle": shuffle}]}, None, seed)

    assert page(["10", "9", "b"]) == page(["b", "10", "9"])


@pytest.mark.parametrize(
    ("stem", "is_inline"),
    [
        ("[[1]](noun)", True),
        ("**[[1]]**", True),
        ("```\nx = [[1]]\n```", True),
        ("[html]<table><tr><td>[[1]]</td></tr></table>", True),
        ("$x^{[[1]]}$", False),
        ("$$\\frac{1}{[[1]]}$$", False),
        (f"![a > [[1]]](media:{'0' * 32}.png)", False),
        ('[html]<a href="https://example.org/[[1]]" title="> [[1]]">[[1]]</a>', False),
    ],
)
def test_a_gap_gets_one_usable_input_wherever_its_marker_stands(stem, is_inline):
    html = GAPS.show(stem, {"gaps": [{"kind": "typed"}]}, None, None)
    page = BeautifulSoup(html, "html.parser")
    assert (html.count("<input"), len(page.select("input")), page.select("math input, a input")) == (1, 1, [])
    assert bool(page.select("#stem input")) == is_inline
    assert is_inline or "[1]" in str(page.select_one("#stem"))


def test_an_essay_past_the_limit_is_kept_whole_and_says_so():
    kind, text = QUESTION_TYPES["essay"], "x" * 20_001
    assert kind.read({}, QueryDict(f"answer={text}"), None) == text
    assert "limit is 20,000" in kind.objection({}, text)
    assert "limit is 20,000" in kind.show_response({}, text)
    page = BeautifulSoup(kind.show_inputs({}, text, None), "html.parser")
    assert not page.select("[maxlength], #essay-over[hidden]")
