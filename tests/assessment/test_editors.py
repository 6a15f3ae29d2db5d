from dataclasses import replace

import pytest
from hypothesis import HealthCheck, assume, given, settings
from hypothesis import strategies as st

from assessment.drafts import Draft, SharedText
from assessment.models import Question
from assessment.queries.bank import draft_of
from assessment.question_types import QUESTION_TYPES
from assessment.question_types.choice import single_key
from assessment.question_types.editors import EDITORS
from assessment.question_types.editors.gap_syntax import read_gap, write_gap
from assessment.services.questions import create_question, update_question
from tests.every_type import EVERY_TYPE, number_key
from tests.html_forms import fields_of, resend
from tests.quizzes import make_quiz, sit, text_of, url

PIECES = [*'ab1 é|[]=#!~/;\\*%$<>&"\n', "\r\n", "[[", "]]", "//", ";;", "[html]<p>", "+-", "</textarea>"]
ANY_TEXT = st.lists(st.sampled_from(PIECES), max_size=6).map("".join)
TEXT = ANY_TEXT.filter(str.strip)
TIDY = TEXT.map(str.strip)
CREDIT = st.sampled_from([1.0, 0.0, 0.3333333, 1 / 3, -0.5, 0.07]) | st.floats(-1, 1)
NUMBER = st.floats(-1e300, 1e300)


def options(draw, text, *, distinct=True):
    texts = draw(st.lists(text, min_size=2, max_size=12, unique=distinct))
    assume(not distinct or len(set(texts)) == len(texts))
    credits = draw(st.permutations([1.0, *(draw(CREDIT) for _ in texts[1:])]))
    key = {"credits": list(credits), "feedback": [draw(st.just("") | text) for _ in texts]}
    return {"options": texts, "shuffle": draw(st.booleans())}, key


def answers(draw, text, /, **fields):
    rows = st.fixed_dictionaries(fields | {"credit": CREDIT, "feedback": st.just("") | text})
    first, *others = draw(st.lists(rows, min_size=1, max_size=3))
    return {"answers": [first | {"credit": 1.0}, *others]}


def typed(draw, text):
    switches = {name: draw(st.booleans()) for name in ("case_matters", "exact", "wildcards")}
    return {}, switches | answers(draw, text, text=text.filter(lambda each: each.strip().strip("*")))


def numerical(draw, text):
    key = answers(draw, text, value=NUMBER, tolerance=NUMBER.map(abs))
    key["answers"] += [{"value": None, "tolerance": 0.0, "credit": 0.0, "feedback": "No"}] * draw(st.integers(0, 1))
    return {"unit": draw(st.just("") | text)}, key


@st.composite
def gaps(draw, text):
    kind = draw(st.sampled_from(["choice", "typed", "numerical"]))
    content, key = {"choice": options, "typed": typed, "numerical": numerical}[kind](draw, text)
    return {"kind": kind} | content, {"weight": draw(st.sampled_from([1, 2.5]))} | key


@st.composite
def drafts(draw, kind):
    stem, content, key = draw(TEXT), {}, {}
    if kind in ("choice", "multiple"):
        content, key = options(draw, TEXT, distinct=False)
        key |= {"all_or_nothing": draw(st.booleans())} if kind == "multiple" else {}
    elif kind == "truefalse":
        key = {"credits": [draw(CREDIT), 1.0], "feedback": [draw(ANY_TEXT), draw(ANY_TEXT)]}
    elif kind in ("typed", "numerical"):
        content, key = (typed if kind == "typed" else numerical)(draw, TEXT)
    elif kind == "matching":
        prompts, choices = (draw(st.lists(TEXT, min_size=2, max_size=4, unique=each)) for each in (False, True))
        content = {"prompts": prompts, "choices": sorted(choices)}
        key = {"matches": [draw(st.integers(0, len(choices) - 1)) for _ in prompts]}
    elif kind == "gaps":
        contents, keys = zip(*draw(st.lists(gaps(TEXT), min_size=1, max_size=3)), strict=True)
        between = ANY_TEXT.map(lambda text: text.replace("1", "x"))
        stem = draw(between) + "".join(f"[[{at + 1}]]{draw(between)}" for at in range(len(keys)))
        content, key = {"gaps": list(contents)}, {"gaps": list(keys)}
    elif kind == "essay":
        line = st.fixed_dictionaries({"criterion": TEXT, "points": st.floats(0.1, 50)})
        key = {"rubric": draw(st.lists(line, max_size=3)), "notes": draw(ANY_TEXT)}
    points = 0 if kind == "description" else draw(st.sampled_from([1, 0.3333333, 1000]))
    passage = draw(st.none() | st.builds(SharedText, TEXT, TEXT))
    return Draft(draw(TEXT), points, kind, stem, content, key, draw(ANY_TEXT), ["Topic"], passage)


def stored(question):
    return Question.objects.get(pk=question.pk)


@pytest.mark.parametrize("kind", QUESTION_TYPES)
@settings(max_examples=4, suppress_health_check=list(HealthCheck))
@given(data=st.data())
def test_opening_and_saving_a_question_changes_nothing(as_teacher, course, kind, data):
    draft = data.draw(drafts(kind))
    question = create_question(course, draft)
    assert resend(as_teacher, url("edit_question", question)).status_code == 302
    assert (stored(question).key_id, draft_of(stored(question))) == (question.key_id, draft)


@pytest.mark.parametrize("kind", sorted(set(QUESTION_TYPES) - {"gaps", "description"}))
@settings(max_examples=15, suppress_health_check=list(HealthCheck))
@given(data=st.data())
def test_an_editors_fields_hold_the_whole_question(kind, data):
    """So a change to one field leaves the rest as it was."""
    draft = data.draw(drafts(kind))
    shown = {name: "" if value is None else value for name, value in EDITORS[kind](None, draft).values().items()}
    editor = EDITORS[kind](shown, draft)
    assert editor.is_valid()
    assert editor.build() == (draft.content, draft.key)


@given(gaps(TIDY))
def test_the_gap_syntax_says_everything_but_whether_to_shuffle(gap):
    content, key = read_gap(write_gap(*gap))
    assert (content | {"shuffle": 0}, key) == (gap[0] | {"shuffle": 0}, gap[1])


@settings(max_examples=25)
@given(drafts("gaps"))
def test_rewording_round_the_gaps_leaves_them_as_they_were(draft):
    editor = EDITORS["gaps"]({}, draft)
    assert editor.read_stem(f"New {editor.stem_to_edit()}") == (f"New {draft.stem}", draft.content, draft.key)


def write(client, course, kind, **fields):
    return resend(client, f"{url('new_question', course)}?kind={kind}", **{"stem": "Stem"} | fields)


@pytest.mark.parametrize(
    ("kind", "fields"),
    [
        ("truefalse", {"truth": 1}),
        ("typed", {"accepted": " Lima \r\n"}),
        ("numerical", {"number_0": "9,8", "tolerance_0": "0.1", "unit": "m/s²"}),
        ("matching", {"prompt_0": "Sheep", "match_0": "lamb", "prompt_1": "Cow", "match_1": "calf", "match_3": "foal"}),
        ("gaps", {"stem": "The [[Nile]] flows [[south|=north | east]] for about [[#6650 +- 100 ;; unit km]]."}),
        ("essay", {"criterion_0": "Ideas", "worth_0": "2", "notes": "Jobs"}),
        ("description", {}),
    ],
)
def test_each_type_can_be_written(as_teacher, course, kind, fields):
    write(as_teacher, course, kind, **fields)
    made, meant = draft_of(Question.objects.get()), EVERY_TYPE[kind]
    assert (made.kind, made.content, made.key, bool(made.points)) == (
        kind,
        meant.content,
        meant.key,
        bool(meant.points),
    )


THREE = {"option_0": "a", "option_1": "b", "option_2": "c"}


@given(st.lists(st.booleans(), min_size=2, max_size=15).filter(lambda right: any(right) and not all(right)))
def test_ticking_every_option_earns_nothing(right):
    places = [place for place, is_right in enumerate(right) if is_right]
    editor = EDITORS["multiple"]({f"option_{place}": str(place) for place in range(len(right))} | {"right": places})
    assert editor.is_valid()
    assert [QUESTION_TYPES["multiple"].mark(editor.key, ticks) for ticks in (places, range(len(right)))] == [1, 0]


@pytest.mark.parametrize(
    ("kind", "fields", "message"),
    [
        ("choice", THREE | {"right": 0, "option_credit_0": "50"}, "leave its credit empty"),
        ("choice", THREE | {"right": 0, "option_credit_1": "nan"}, "percentage from -100 to 100"),
        ("multiple", THREE | {"right": [0, 1, 2]}, "Add a wrong option"),
        ("multiple", THREE | {"right": [0, 1], "option_credit_2": "0"}, "Ticking all would earn points"),
        ("multiple", THREE | {"right": [0, 1], "option_credit_0": "10"}, "must add up to 100"),
        ("typed", {}, "Give an answer that earns full credit"),
        ("numerical", {"number_0": "1,250"}, "could mean 1.25 or 1250"),
        ("numerical", {"number_0": "ten"}, "is not a number"),
        ("matching", {"prompt_0": "a", "match_0": "b", "prompt_1": "c"}, "Give each prompt its match"),
        ("gaps", {}, "Make a gap"),
        ("gaps", {"stem": "Stem [[a]] and [[secret]"}, "Gap 2: Close it"),
        ("gaps", {"stem": "Stem [[=a]]"}, "Gap 1: A drop-down needs at least two"),
        ("gaps", {"stem": "Stem [[a ;; wieght 2]]"}, "no setting “wieght”"),
        ("essay", {"criterion_0": "Style"}, "a worth above 0"),
        ("description", {"stem": f"Stem ![](media:{'0' * 32}.png)"}, "Describe each picture"),
    ],
)
def test_a_faulty_question_is_explained_and_not_lost(as_teacher, course, kind, fields, message):
    page = write(as_teacher, course, kind, **fields)
    assert message in text_of(page)
    assert fields_of(page)["stem"][0].startswith("Stem")
    assert not Question.objects.exists()


def test_rows_can_be_added_and_the_type_switched_without_losing_options(as_teacher, course):
    address, page = url("new_question", course), write(as_teacher, course, "choice", more="", right=1, **THREE)
    for _ in range(2):
        page = resend(as_teacher, address, page, more="")
    assert "option_12" in fields_of(page)
    page = resend(as_teacher, address, page, switch="multiple", **{f"option_{at}": at for at in range(3, 13)})
    resend(as_teacher, address, page)
    made = draft_of(Question.objects.get())
    assert (made.kind, len(made.content["options"]), made.key["credits"][1]) == ("multiple", 13, 1)


@pytest.fixture
def answered(course, student, quiz):
    sit(quiz, student)
    return course.questions.get(name="Q1")


def keeps_pool(question):
    return stored(question).key.version.pool == question.key.version.pool


def test_a_new_key_alone_keeps_the_results_and_leads_to_regrading(as_teacher, answered):
    assert resend(as_teacher, url("edit_question", answered), right=1).url == url("regrade", answered)
    assert keeps_pool(answered)


def test_new_feedback_needs_no_regrading(as_teacher, course, answered):
    assert resend(as_teacher, url("edit_question", answered), option_feedback_1="No").url == url("bank", course)


@pytest.mark.parametrize(("answer", "is_kept"), [({}, False), ({"results": "keep"}, True)])
def test_new_wording_keeps_the_results_only_if_the_teacher_says_so(as_teacher, answered, answer, is_kept):
    address = url("edit_question", answered)
    resend(as_teacher, address, resend(as_teacher, address, option_1="second one"), **answer)
    assert (draft_of(stored(answered)).content["options"][1], keeps_pool(answered)) == ("second one", is_kept)


@pytest.mark.parametrize(
    "change",
    [
        {"option_2": "third"},
        {"option_0": "second 1", "option_1": "first 1", "right": 1},
        {"option_1": "reworded", "right": 1},
        {"kind": "truefalse", "truth": 0},
    ],
)
def test_a_different_question_never_keeps_the_results(as_teacher, answered, change):
    address = url("edit_question", answered)
    page = resend(as_teacher, address, results="keep", **change)
    assert "makes it a different question" in text_of(page)
    assert resend(as_teacher, address, page).status_code == 302
    assert not keeps_pool(answered)


def test_a_further_gap_never_keeps_the_results(course):
    draft = EVERY_TYPE["gaps"]
    question = create_question(course, draft)
    content = {"gaps": [*draft.content["gaps"], {"kind": "numerical", "unit": ""}]}
    longer = replace(draft, content=content, key={"gaps": [*draft.key["gaps"], {"weight": 1} | number_key(1)]})
    update_question(stored(question), replace(longer, stem=f"{draft.stem} [[4]]"), keep_results=True)
    assert not keeps_pool(question)


def test_typing_in_a_column_of_letters_keeps_its_results_and_its_places(as_teacher, course):
    letters = Draft("Q1", 1, "choice", "", {"options": ["A", "B", "C"], "shuffle": False}, single_key(2, 3))
    question = create_question(course, letters)
    address = url("edit_question", question)
    resend(as_teacher, address, resend(as_teacher, address, switch="none"), points=2)
    assert draft_of(stored(question)) == replace(letters, points=2, topics=[])
    assert "first 3 in their order" in text_of(resend(as_teacher, address, stem="Which?", option_0=""))
    resend(as_teacher, address, stem="Which?", option_0="B", option_1="A", option_2="neither")
    assert (draft_of(stored(question)).key, keeps_pool(question)) == (letters.key, True)
    assert stored(question).key.version.stem == "Which?"


def test_a_quiz_follows_a_question_that_becomes_a_description(as_teacher, course):
    quiz = make_quiz(course, 2)
    first, last = course.questions.order_by("name")
    resend(as_teacher, url("edit_question", first), kind="description")
    quiz.refresh_from_db()
    assert sorted(quiz.version.items.values_list("points", flat=True)) == [0, 1]
    assert "Make it a draft again" in text_of(resend(as_teacher, url("edit_question", last), kind="description"))
    assert stored(last).key_id == last.key_id
