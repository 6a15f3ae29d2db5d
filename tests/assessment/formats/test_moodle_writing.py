import json
from dataclasses import replace
from xml.etree.ElementTree import fromstring

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from assessment.drafts import Draft, SharedText
from assessment.formats.gift import read_gift, write_gift
from assessment.formats.moodle import originals, read_moodle, write_moodle
from assessment.formats.reading import read_questions
from assessment.media_names import media_name
from eduadapt.markup import plain_text

PICTURE, SOUND = b'<svg xmlns="http://www.w3.org/2000/svg"/>', b"ID3" + bytes(600_000)
FILES = {media_name(PICTURE): PICTURE}
SHOWN = f"![dot](media:{media_name(PICTURE)})"
SIGNS = [*"ab é漢{}~#=:%&<>|\\\"'", "]]>", "->", "&amp;"]

plain = st.lists(st.sampled_from(SIGNS), max_size=5).map(lambda signs: f"{''.join(signs)}x".strip())
rich = st.builds(
    lambda prefix, pieces: prefix + "".join(pieces) + "x",
    st.sampled_from(["", SHOWN, "[html]x", f'[html]<img src="media:{media_name(PICTURE)}">']),
    st.lists(st.sampled_from([*SIGNS, "\n", "\r\n", "**", r"\(x^2\)", "$", "<u>", "\n- "]), max_size=5),
)
remark = st.just("") | rich
flag = st.booleans()
amount = st.floats(0.01, 1000)


def fields(**parts):
    return st.fixed_dictionaries(parts)


def credits(count, shares):
    return st.lists(shares, min_size=count - 1, max_size=count - 1).flatmap(lambda rest: st.permutations([1.0, *rest]))


@st.composite
def bodies(draw, kind, text, shares):
    count = 2 if kind == "truefalse" else draw(st.integers(2, 4))

    def several(part):
        return draw(st.lists(part, min_size=count, max_size=count, unique_by=repr if part is not remark else None))

    key = {"credits": draw(credits(count, shares)), "feedback": several(remark)}
    earns = [{"credit": credit, "feedback": feedback} for credit, feedback in zip(*key.values(), strict=True)]
    match kind:
        case "choice" | "multiple":
            extra = {"all_or_nothing": draw(flag)} if kind == "multiple" else {}
            return {"options": several(text), "shuffle": draw(flag)}, key | extra
        case "truefalse":
            return {}, key | {"credits": draw(st.permutations([1.0, 0.0]))}
        case "typed":
            answers = [{"text": words} | earned for words, earned in zip(several(plain), earns, strict=True)]
            return {}, {"answers": answers} | draw(fields(case_matters=flag, exact=flag, wildcards=flag))
        case "numerical":
            span = fields(value=st.floats(-1e30, 1e30), tolerance=st.floats(0, 9)) | st.just(
                {"value": None, "tolerance": 0}
            )
            return {"unit": draw(st.sampled_from(["", "m/s"]))}, {"answers": [draw(span) | earned for earned in earns]}
        case "matching":
            matches = [draw(st.integers(0, count - 1)) for _ in range(count)]
            return {"prompts": several(text), "choices": sorted(several(plain))}, {"matches": matches}
        case "gaps":
            kinds = [draw(st.sampled_from(["choice", "typed", "numerical"])) for _ in range(count)]
            gaps = [draw(bodies(each, plain, shares)) for each in kinds]
            content = [{"kind": each} | gap[0] for each, gap in zip(kinds, gaps, strict=True)]
            return {"gaps": content}, {"gaps": [{"weight": draw(amount)} | gap[1] for gap in gaps]}
        case "essay":
            return {}, {
                "rubric": draw(st.lists(fields(criterion=plain, points=amount), max_size=2)),
                "notes": draw(remark),
            }
    return {}, {}


@st.composite
def drafts(draw, kind, shares):
    content, key = draw(bodies(kind, rich, shares))
    markers = "".join(f"[[{place + 1}]] " for place in range(len(content.get("gaps", []))))
    line = plain.map(lambda words: " ".join(words.split()))
    return Draft(
        *(
            draw(line),
            0 if kind == "description" else draw(amount),
            kind,
            markers + draw(rich),
            content,
            key,
            draw(remark),
        ),
        topics=tuple(draw(st.lists(line, max_size=2, unique=True))),
        passage=draw(st.none() | st.builds(SharedText, line, rich)),
    )


# Shrinking a whole question takes minutes.
UNSHRUNK = settings(max_examples=15, phases=[Phase.generate])
KINDS = ["choice", "multiple", "truefalse", "typed", "numerical", "matching", "gaps", "essay", "description"]


def drafts_in(bank):
    return [replace(question.draft, topics=tuple(question.draft.topics)) for question in bank.questions]


def as_moodle_reads(written):
    root = fromstring(written)
    for question in root:
        question[:] = [part for part in question if not part.tag.startswith("eduadapt")]
    return read_moodle(root)


def marking(kind, content, key):
    """All that decides a mark in Moodle."""
    if kind == "gaps":
        return [marking(gap["kind"], gap, its_key) for gap, its_key in zip(content["gaps"], key["gaps"], strict=True)]
    if kind == "multiple":
        return [credit > 0 for credit in key["credits"]]
    if kind == "matching":
        return [content["choices"][place].split() for place in key["matches"]]
    return key.get("credits") or [{**answer, "feedback": ""} for answer in key.get("answers", [])]


@pytest.mark.parametrize("kind", KINDS)
@UNSHRUNK
@given(data=st.data())
def test_export_then_import_keeps_every_question(kind, data):
    exported = data.draw(st.lists(drafts(kind, st.floats(-1, 1)), min_size=1, max_size=2))
    bank = read_questions(write_moodle(exported, FILES), "bank.xml")
    assert drafts_in(bank) == exported
    assert bank.files == (FILES if media_name(PICTURE) in repr(exported) else {})


@pytest.mark.parametrize("kind", KINDS)
@UNSHRUNK
@given(data=st.data())
def test_what_moodle_itself_reads_has_the_same_type_and_key(kind, data):
    draft = data.draw(drafts(kind, st.sampled_from([0.0, 0.25, 1.0, -0.5])))
    gift, skipped, _losses = write_gift([draft])
    for bank in (as_moodle_reads(write_moodle([draft], FILES)), *([] if skipped else [read_gift(gift)])):
        (question,) = bank.questions
        read = question.draft
        assert (read.name, read.kind, read.topics) == (draft.name, kind, draft.topics)
        assert marking(kind, read.content, read.key) == marking(kind, draft.content, draft.key)


def essay(stem="Why?", **more):
    return Draft("E", 2, "essay", stem, {}, {"rubric": [{"criterion": "Clear", "points": 2}], "notes": ""}, **more)


def test_moodle_shows_the_passage_pictures_formulas_and_rubric():
    draft = essay(f"**Find** $x<2$ {SHOWN}", passage=SharedText("Tale", "Once."))
    written = write_moodle([draft], FILES)
    stem = fromstring(written).find("question/questiontext")
    assert stem.findtext("text") == (
        r"<p><strong>Tale</strong></p><p>Once.</p><hr><p><strong>Find</strong> \(x&lt;2\) "
        f'<img class="img-fluid" src="@@PLUGINFILE@@/{media_name(PICTURE)}" alt="dot"></p>'
    )
    bank = as_moodle_reads(written)
    assert (bank.files, plain_text(bank.questions[0].draft.key["notes"])) == (FILES, "- Clear (2)")


def test_credits_are_those_that_moodle_accepts():
    key = {"credits": [1, 0.34, -0.13], "feedback": [""] * 3}
    written = write_moodle([Draft("C", 1, "choice", "Q", {"options": [*"abc"], "shuffle": True}, key)], {})
    assert [answer.get("fraction") for answer in fromstring(written).iter("answer")] == ["100", "33.33333", "-12.5"]


def test_a_long_shared_recording_is_written_once():
    files = {media_name(SOUND): SOUND}
    first = essay(passage=SharedText("Talk", f"![talk](media:{media_name(SOUND)})"))
    exported = [first, replace(first, name="F")]
    written = write_moodle(exported, files)
    bank = read_questions(written, "bank.xml")
    assert written.count(b"<file ") == 1
    assert (drafts_in(bank), bank.files) == (exported, files)
    assert [question.draft.kind for question in as_moodle_reads(written).questions] == ["description", "essay", "essay"]


def test_an_edit_to_the_exported_file_counts():
    written = write_moodle([essay()], {}).replace(b"Why?&lt;", b"How?&lt;")
    (question,) = read_questions(written, "bank.xml").questions
    assert question.draft.stem == "How?"
    assert "edited after its export" in question.warnings[0]


@pytest.mark.parametrize("change", [{"name": 1}, {"topics": [1]}, {"passage": {"title": 1, "text": ""}}, {"other": 1}])
def test_a_malformed_original_is_passed_over(change):
    root = fromstring(write_moodle([essay()], {}))
    original = root.find("question/eduadapt")
    original.text = json.dumps(json.loads(original.text) | change)
    original.set("fingerprint", originals._fingerprint(root[0]))
    (question,) = read_moodle(root).questions
    assert (question.draft.name, question.draft.key["rubric"]) == ("E", [])
