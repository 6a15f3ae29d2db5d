import pytest

from assessment.formats.reading import read_questions
from assessment.media_names import media_name
from assessment.question_types import QUESTION_TYPES
from tests.qti import (
    box,
    choice_item,
    choices,
    declared,
    equal,
    item,
    item2,
    listing,
    picture_quiz,
    png,
    quiz_xml,
    rule,
    text,
    zipped,
)

SEVERAL = 'rcardinality="Multiple"'
A_AND_C = f"<and>{equal('a')}<not>{equal('b')}</not>{equal('c')}<not>{equal('d')}</not></and>"
ENTRY = '<textEntryInteraction responseIdentifier="R"/>'
OPTIONS = choices("simpleChoice", "abc")
PICK = f'<choiceInteraction responseIdentifier="R"><prompt>Pick</prompt>{OPTIONS}</choiceInteraction>'
GIVEN, CORRECT = '<variable identifier="R"/>', '<correct identifier="R"/>'


def read(content):
    return read_questions(quiz_xml(content) if isinstance(content, str) else content, "file")


def only(content):
    bank = read(content)
    assert bank.skipped == []
    (question,) = bank.questions
    return question


def marks(question, *responses):
    return pytest.approx([QUESTION_TYPES[question.draft.kind].mark(question.draft.key, each) for each in responses])


def when(test, score=2, then=""):
    value = f'<setOutcomeValue identifier="SCORE"><baseValue baseType="float">{score}</baseValue></setOutcomeValue>'
    return f"<responseCondition><responseIf>{test}{value}{then}</responseIf></responseCondition>"


def test_a_choice_keeps_its_key_points_and_each_kind_of_feedback():
    rules = rule("<other/>", None, feedback="general_fb") + rule(equal("wood"), None, feedback="wood_fb")
    rules += rule(equal("iron"), feedback="correct_fb") + rule("<other/>", None, feedback="general_incorrect_fb")
    said = {"general_fb": "Always", "correct_fb": "Yes", "general_incorrect_fb": "<p>No</p>", "wood_fb": "It burns"}
    draft = only(item("multiple_choice", "A <b>metal</b>?", listing(["wood", "iron"]), rules, feedback=said)).draft
    assert (draft.kind, draft.stem, draft.points, draft.topics) == ("choice", "A **metal**?", 2, ["Materials"])
    assert (draft.key, draft.feedback) == ({"credits": [0, 1], "feedback": ["No\n\nIt burns", "Yes"]}, "Always")


def test_options_that_refer_to_their_order_are_never_shuffled():
    fixed = item("multiple_choice", "Which?", listing(["x", "None of the above"]), rule(equal("x")))
    assert [each.draft.content["shuffle"] for each in read(choice_item() + fixed).questions] == [True, False]


@pytest.mark.parametrize("options", [["True", "False"], ["False", "True"]])
def test_true_or_false_is_keyed_by_its_words_and_not_their_order(options):
    draft = only(item("true_false", "Iron floats.", listing(options), rule(equal("False")))).draft
    assert (draft.kind, draft.key["credits"]) == ("truefalse", [0, 1])


def test_canvas_ticks_earn_and_cost_equal_shares_and_other_tools_want_them_all():
    responses = [0, 2], [0], [0, 1, 2], [0, 1, 2, 3]
    canvas, other = (
        only(item(kind, "Which?", listing("abcd", attributes=SEVERAL), rule(A_AND_C)))
        for kind in ("multiple_answers", None)
    )
    assert marks(canvas, *responses) == [1, 0.5, 0.5, 0]
    assert marks(other, *responses) == [1, 0, 0, 0]


def test_ticks_that_add_up_keep_their_penalties():
    rules = rule(equal("a"), 3, "Add") + rule(equal("b"), 1, "Subtract") + rule(equal("c"), 1, "Add")
    draft = only(item(None, "Which?", listing("abc", attributes=SEVERAL), rules)).draft
    assert (draft.points, draft.key["credits"]) == (4, [0.75, -0.25, 0.25])


def test_typed_answers_are_alternatives_and_keep_their_rules_of_case_and_containing():
    either = only(item("short_answer", "Gas?", box(), rule(equal("CO2") + equal("carbon dioxide"))))
    assert marks(either, "co2", "Carbon dioxide", "carbon") == [1, 1, 0]
    strict = only(item(None, "Symbol?", box(), rule(equal("Co", attributes='case="Yes"'))))
    assert marks(strict, "Co", "CO") == [1, 0]
    within = only(item(None, "Why?", box(), rule(equal("a*b", tag="varsubstring"))))
    assert marks(within, "it is a*b here", "a and b") == [1, 0]


def test_numbers_keep_their_margins_and_the_first_rule_that_fits_decides():
    def between(low, high):
        return equal(low, tag="vargte") + equal(high, tag="varlte")

    rules = rule(f"<or>{equal(0.3)}<and>{between(0.2, 0.4)}</and></or>") + rule(between(0, 1), 50) + rule(equal(-7))
    question = only(item("numerical", "How far?", box(kind="Decimal"), rules))
    assert question.draft.key["answers"][1] == {"value": 0.3, "tolerance": 0.1, "credit": 1, "feedback": ""}
    assert marks(question, "0.2", "0.4", "0.41", "0", "1", "1.01", "-7", "-7.1") == [1, 1, 0.5, 0.5, 0.5, 0, 1, 0]


def test_every_listed_answer_fills_a_blank_and_gaps_follow_the_text():
    blanks = listing(["steam", "vapour"], "response_hot") + listing(["ice"], "response_cold")
    rules = rule(equal("steam", "response_hot"), 50, "Add") + rule(equal("ice", "response_cold"), 50, "Add")
    question = only(item("fill_in_multiple_blanks", "<p>[cold] melts [sic] to [hot]</p>", blanks, rules))
    assert QUESTION_TYPES["gaps"].show_stem(question.draft.stem).count("gap-blank") == 2
    assert marks(question, ["ice", "Vapour"], ["steam", "ice"], ["ice", None]) == [1, 0, 0.5]


@pytest.mark.parametrize(
    ("kind", "label", "responses", "expected"),
    [
        ("multiple_dropdowns", "", [[0], [1]], [0, 1]),
        ("fill_in_multiple_blanks", 'answer_type="dropdown"', [[0], [1]], [0, 1]),
        ("fill_in_multiple_blanks", 'scoring_algorithm="TextContainsAnswer"', [["it is hot"], ["no"]], [1, 0]),
    ],
)
def test_a_blank_may_be_a_list_or_need_only_contain_its_answer(kind, label, responses, expected):
    blank = listing(["cold", "hot"], "response_x", label=label)
    assert marks(only(item(kind, "Steam is [x].", blank, rule(equal("hot", "response_x")))), *responses) == expected


@pytest.mark.parametrize("kind", ["matching", None])
def test_matching_keeps_its_distractors_and_sorts_its_choices(kind):
    pairs = {"dog": "puppy", "cat": "kitten"}
    lists = "".join(listing(["puppy", "kitten", "foal"], name, prompt=name) for name in pairs)
    draft = only(item(kind, "Match", lists, "".join(rule(equal(v, k), 50, "Add") for k, v in pairs.items()))).draft
    assert draft.content == {"prompts": ["dog", "cat"], "choices": ["foal", "kitten", "puppy"]}
    assert draft.key == {"matches": [2, 1]}


def test_parts_that_score_only_together_are_keyed_with_a_warning():
    boxes = box("one") + text("and") + box("two")
    question = only(item(None, "Salt is", boxes, rule(equal("Na", "one") + equal("Cl", "two"))))
    assert question.draft.stem == "Salt is [[1]] and [[2]]"
    assert marks(question, ["Na", "Cl"], ["Cl", "Na"]) == [1, 0]
    assert "marked together" in question.warnings[0]


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (item("calculated", "[x]?", box()), "“calculated”"),
        (item("file_upload", "Send it"), "“file upload”"),
        (item(None, "Sort", listing("ab", attributes='rcardinality="Ordered"')), "“ordering”"),
        (item(None, "Point", "<response_xy><render_hotspot/></response_xy>"), "“hotspot”"),
        (item("multiple_choice", "Opinion?", listing("ab")), "No answer is marked as right"),
        (item("multiple_choice", "Which?", listing("aa"), rule(equal("a"))), "same identifier"),
        (item("multiple_choice", "Which?", box(), rule(equal("a"))), "do not fit its type"),
        (item("numerical", "Big?", box(), rule(equal(5, tag="vargt"))), "every number above"),
        (item(None, "Fast?", listing("ab"), rule(equal(5, tag="durlt"))), "cannot be turned into a key"),
        (item("fill_in_multiple_blanks", "[r]", listing("a", label='scoring_algorithm="TextRegex"')), "regular"),
        ('<bankentry_item item_ref="elsewhere"/>', "bank that is not in the file"),
        (
            "<section><selection_ordering><selection><sourcebank_ref>b</sourcebank_ref></selection>"
            "</selection_ordering></section>",
            "bank that is not in the file",
        ),
        (item2(declared("a"), '<orderInteraction responseIdentifier="R"/>'), "“order”"),
        (item2(declared("a"), PICK + PICK), "several questions"),
        (item2(declared("a"), PICK, when("<customOperator/>")), "cannot be turned into a key"),
        (item2(declared("a") + "<templateProcessing><x/></templateProcessing>", PICK), "at random"),
    ],
    ids=lambda value: value[:20],
)
def test_what_cannot_be_imported_is_named_with_its_reason(content, reason):
    bank = read(content)
    assert bank.questions == []
    assert [reason in each.reason for each in bank.skipped] == [True]


def test_a_group_becomes_a_topic_and_gives_its_points():
    drawn = "<selection_number>1</selection_number><selection_extension><points_per_item>5</points_per_item>"
    group = f'<section title="Easy"><selection_ordering><selection>{drawn}</selection_extension></selection>'
    first, second = read(f"{group}</selection_ordering>{choice_item()}{choice_item('Other?')}</section>").questions
    assert (first.draft.points, first.draft.topics) == (5, ["Materials", "Materials: Easy"])
    assert "1 of this group's 2" in second.warnings[0]


def test_groups_of_one_name_stay_apart_and_a_draw_from_a_bank_is_pointed_out():
    def group(source, inside=""):
        drawn = f"<selection><selection_number>1</selection_number>{source}</selection>"
        return f'<section title="G"><selection_ordering>{drawn}</selection_ordering>{inside}</section>'

    quiz = quiz_xml(group("", choice_item()) * 2, group("<sourcebank_ref>b</sourcebank_ref>"))
    kept = f'<questestinterop><objectbank ident="b" title="Kept">{choice_item()}</objectbank></questestinterop>'
    bank = read(zipped({"bank.xml": kept, "quiz.xml": quiz}))
    assert [each.draft.topics[-1] for each in bank.questions] == ["Materials: G", "Materials: G (2)", "Kept"]
    assert "drew 1 at random" in bank.questions[2].warnings[0] and bank.skipped == []


def test_a_stimulus_becomes_the_passage_of_its_questions_alone():
    about = choice_item(parent_stimulus_item_ident="Ores")
    bank = read(item("text_only", "Iron comes from ore.", name="Ores") + about + item("text_only", "Well done"))
    assert [(each.draft.kind, each.draft.passage and vars(each.draft.passage)) for each in bank.questions] == [
        ("choice", {"title": "Ores", "text": "Iron comes from ore."}),
        ("description", None),
    ]
    assert "arrives as the passage" in bank.skipped[0].reason


def test_a_package_brings_its_pictures_and_names_those_that_it_lacks():
    bank, name = read(picture_quiz()), media_name(png())
    assert bank.files == {name: png()}
    assert f"![A red bar](media:{name})" in bank.questions[0].draft.stem
    assert "“gone.png” is not in the file" in bank.questions[1].warnings[0]


def test_of_two_pictures_with_one_name_neither_is_guessed():
    pictures = {"a/x.png": png(1), "b/x.png": png(2)}
    items = choice_item('<img src="b/x.png">'), choice_item('<img src="x.png">')
    assert list(read(zipped({"quiz.xml": quiz_xml(*items), **pictures})).files.values()) == [png(2)]


def test_a_formula_that_canvas_shows_as_a_picture_arrives_as_a_formula():
    stem = r'<img class="equation_image" src="/equation_images/x" data-equation-content="\frac{a_1}{b}">'
    assert only(choice_item(stem)).draft.stem == r"\(\frac{a_1}{b}\)"


def test_a_course_gives_each_question_once_though_it_holds_three_copies():
    asked = [
        choice_item(stem, assessment_question_identifierref=name) for name, stem in (("a", "One"), ("b", "Edited"))
    ]
    kept = "".join(choice_item(stem, name=name) for name, stem in (("a", "One"), ("b", "Two"), ("c", "Three")))
    bank = f'<questestinterop><objectbank title="Kept">{kept}</objectbank></questestinterop>'
    files = {
        "q/assessment_qti.xml": quiz_xml(choice_item("Lesser copy")),
        "non_cc_assessments/q.xml.qti": quiz_xml(*asked),
        "non_cc_assessments/bank.xml.qti": bank,
    }
    assert [(each.draft.stem, each.draft.topics) for each in read(zipped(files)).questions] == [
        ("One", ["Materials", "Kept"]),
        ("Edited", ["Materials"]),
        ("Two", ["Kept"]),
        ("Three", ["Kept"]),
    ]


def test_version_2_marks_by_its_template():
    mapping = {"a": 4, "b": 1}
    by_key, by_map = (only(item2(declared("a", mapping), PICK, each)) for each in ("match_correct", "map_response"))
    assert (by_key.draft.stem, by_key.draft.points, by_key.draft.key["credits"]) == ("Pick", 1, [1, 0, 0])
    assert (by_map.draft.points, by_map.draft.key["credits"]) == (4, [1, 0.25, 0])


def test_version_2_ticks_are_all_or_nothing_or_mapped():
    several = declared("ab", {"a": 1, "b": 1}, cardinality="multiple", bounds='lowerBound="0" defaultValue="-1"')
    assert marks(only(item2(several, PICK)), [0, 1], [0], [0, 1, 2]) == [1, 0, 0]
    assert marks(only(item2(several, PICK, "map_response")), [0, 1], [0], [0, 1, 2]) == [1, 0.5, 0.5]


def test_version_2_text_is_a_gap_inside_a_sentence_and_minds_case():
    typed, gap = (only(item2(declared(["Co"], base="string"), f"<p>Cobalt: {ENTRY}{end}</p>")) for end in ("", " here"))
    assert (typed.draft.kind, gap.draft.stem) == ("typed", "Cobalt: [[1]] here")
    assert marks(typed, "Co", "CO") == [1, 0]


@pytest.mark.parametrize(
    ("test", "value", "tolerance"),
    [
        (f'<equal toleranceMode="relative" tolerance="10">{GIVEN}{CORRECT}</equal>', 12.34, 1.234),
        (f'<equal toleranceMode="absolute" tolerance="1 3">{GIVEN}{CORRECT}</equal>', 13.34, 2),
        (f'<equalRounded roundingMode="significantFigures" figures="3">{GIVEN}{CORRECT}</equalRounded>', 12.3, 0.05),
        (f"<match>{GIVEN}{CORRECT}</match>", 12.34, 0),
    ],
)
def test_version_2_numbers_keep_their_tolerance(test, value, tolerance):
    draft = only(item2(declared([12.34], base="float"), f"<p>How far? {ENTRY}</p>", when(test))).draft
    assert draft.key["answers"] == [{"value": value, "tolerance": tolerance, "credit": 1, "feedback": ""}]


def test_version_2_feedback_and_notes_stay_out_of_the_question():
    shown = '<setOutcomeValue identifier="F"><baseValue baseType="identifier">yes</baseValue></setOutcomeValue>'
    body = '<feedbackBlock outcomeIdentifier="F" identifier="yes" showHide="show">It is b</feedbackBlock>' + PICK
    draft = only(item2(declared("b"), body, when(f"<match>{GIVEN}{CORRECT}</match>", then=shown))).draft
    assert (draft.stem, draft.key["feedback"], draft.feedback) == ("Pick", ["", "It is b", ""], "")
    body = '<p>Why?</p><rubricBlock view="scorer">Tilt</rubricBlock><extendedTextInteraction responseIdentifier="R"/>'
    essay = only(item2(declared(base="string"), body)).draft
    assert (essay.kind, essay.stem, essay.key["notes"]) == ("essay", "Why?", "Tilt")


def test_version_2_matching_and_word_banks():
    sets = "".join(
        f"<simpleMatchSet>{choices('simpleAssociableChoice', each)}</simpleMatchSet>" for each in ("ab", "zyx")
    )
    pairs = declared(["a z", "b x"], {"a z": 1, "b x": 1}, base="directedPair", cardinality="multiple")
    matching = only(item2(pairs, f'<p>Match</p><matchInteraction responseIdentifier="R">{sets}</matchInteraction>'))
    assert (matching.draft.content["choices"], matching.draft.key) == (["x", "y", "z"], {"matches": [2, 0]})
    gaps = f'{choices("gapText", "ab")}<p>First <gap identifier="x"/> then <gap identifier="z"/></p>'
    bank = only(
        item2(pairs, f'<gapMatchInteraction responseIdentifier="R">{gaps}</gapMatchInteraction>', "map_response")
    )
    assert marks(bank, [1, 0], [1, 1], [0, 1]) == [1, 0.5, 0]


def test_a_version_2_package_follows_its_test_and_names_a_missing_item():
    references = "".join(f'<assessmentItemRef href="items/{name}.xml"/>' for name in "bac")
    body = '<object type="text/html" data="../shared.html"/><img src="x.png" alt="X"/>' + PICK
    files = {f"items/{name}.xml": item2(declared("a"), body, name=name) for name in "ab"}
    files |= {"test.xml": f'<assessmentTest title="T"><testPart>{references}</testPart></assessmentTest>'}
    bank = read(zipped(files | {"shared.html": "<p>Read me</p>", "items/x.png": png()}))
    first, second = (each.draft for each in bank.questions)
    assert (first.name, second.name, first.passage.text, first.passage) == ("b", "a", "Read me", second.passage)
    assert (list(bank.files.values()), [each.name for each in bank.skipped]) == ([png()], ["items/c.xml"])


def test_canvas_s_own_course_export_gives_its_twelve_items_once(shared):
    bank = read((shared / "formats/qti12/canvas_course.imscc").read_bytes())
    assert (len(bank.questions), [each.name for each in bank.skipped]) == (10, ["Question 9", "Question 11"])
