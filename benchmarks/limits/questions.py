"""Questions, their files, and answers."""

from assessment.drafts import Draft
from assessment.services.questions import create_question
from assessment.services.quizzes import add_questions, create_quiz
from benchmarks.limits.cases import Cases, Site, file, numbered, time_passing, url, zipped
from eduadapt import limits
from eduadapt.courses.models import Assignment

case = Cases()

PICTURE = b'<svg xmlns="http://www.w3.org/2000/svg"></svg>'
RULE = (
    '<respcondition continue="Yes"><conditionvar><varequal respident="r">o0</varequal></conditionvar></respcondition>'
)


def _import(site: Site, name: str, content: str | bytes, query: str = "") -> None:
    site.upload(url("assessment:import_questions", site.course) + query, name, content)


def _write(site: Site, kind: str, stem: str, **more: object) -> None:
    sent = {"kind": kind, "name": "Q", "points": 1, "stem": stem, "preview": ""}
    site.post(url("assessment:new_question", site.course), sent | more)


def _qti(inside: str) -> str:
    return f'<questestinterop><item ident="Q">{inside}</item></questestinterop>'


def _answer(site: Site, draft: Draft, answer: str) -> None:
    quiz = create_quiz(site.course, title="Quiz", purpose="exam")
    add_questions(quiz, [question := create_question(site.course, draft)])
    Assignment.objects.create(activity=quiz.activity)
    site.become_student()
    site.post(url("assessment:start", quiz), {})
    site.post(site.page.request["PATH_INFO"], {"question": question.pk, "answer": answer, "summary": ""})


@case("MAX_UPLOAD_BYTES", "larger than {} MB")
def large_file(site: Site) -> None:
    _import(site, "questions.txt", b"a" * (limits.MAX_UPLOAD_BYTES + 1))


@case("MAX_PICTURE_BYTES", "larger than {} MB", cheap=True)
def large_picture(site: Site) -> None:
    picture = file("large.svg", PICTURE.ljust(limits.MAX_PICTURE_BYTES + 1))
    _write(site, "essay", "Why?", **{"media-file": picture, "media-place": "stem", "media-description": "Nothing"})


@case("MAX_TEXT_LENGTH", "at most {} characters", cheap=True)
def long_text(site: Site) -> None:
    _write(site, "essay", "a" * (limits.MAX_TEXT_LENGTH + 1))


@case("MAX_FORMULA_LENGTH", "xxx$$")
def long_formula(site: Site) -> None:
    """It is not refused, but shown as it was typed."""
    for length in (limits.MAX_FORMULA_LENGTH, limits.MAX_FORMULA_LENGTH + 1):
        _write(site, "essay", f"$${'x' * length}$$")
        assert ("<mi>x</mi>" in site.page.text) == (length == limits.MAX_FORMULA_LENGTH)


@case("MAX_QUESTION_PARTS", "at most {} gaps", cheap=True)
def many_gaps(site: Site) -> None:
    _write(site, "gaps", "[[a]] " * (limits.MAX_QUESTION_PARTS + 1))


@case("MAX_QUESTION_PARTS", "more than {} options", cheap=True)
def many_options(site: Site) -> None:
    _import(site, "questions.gift", "Which? {=right " + numbered("~wrong_x ", limits.MAX_QUESTION_PARTS) + "}")


@case("MAX_QUIZ_QUESTIONS", "a quiz takes {}")
def long_quiz(site: Site) -> None:
    questions = numbered("Is # even? {T}\n\n", limits.MAX_QUIZ_QUESTIONS + 1)
    _import(site, "questions.gift", questions, f"?quiz={create_quiz(site.course, title='Quiz').pk}")


@case("MAX_QUESTIONS", "more than {} questions")
def many_questions(site: Site) -> None:
    _import(site, "questions.gift", numbered("Is it even? {T}\n\n", limits.MAX_QUESTIONS + 1))


@case("MAX_UNPACKED_BYTES", "unpacks to more than {} MB")
def swelling_archive(site: Site) -> None:
    _import(site, "quiz.zip", zipped({"quiz.xml": bytes(limits.MAX_UNPACKED_BYTES + 1)}))


@case("MAX_ARCHIVE_FILES", "more than {} files")
def many_files(site: Site) -> None:
    _import(site, "quiz.zip", zipped({f"{number}.xml": "" for number in range(limits.MAX_ARCHIVE_FILES + 1)}))


@case("MAX_XML_BYTES", "more than {} MB of XML")
def much_xml(site: Site) -> None:
    _import(site, "quiz.zip", zipped({"quiz.xml": _qti("").ljust(limits.MAX_XML_BYTES + 1)}))


@case("MAX_XML_ELEMENTS", "more than {} XML elements")
def many_elements(site: Site) -> None:
    _import(site, "quiz.xml", _qti("<a/>" * (limits.MAX_XML_ELEMENTS - 1)))


@case("MAX_XML_DEPTH", "more than {} deep", cheap=True)
def deep_xml(site: Site) -> None:
    _import(site, "quiz.xml", _qti("<a>" * (limits.MAX_XML_DEPTH - 1) + "</a>" * (limits.MAX_XML_DEPTH - 1)))


@case("MAX_XML_NAMESPACE_LENGTH", "more than {} characters", cheap=True)
def long_namespace(site: Site) -> None:
    _import(site, "quiz.xml", _qti(f'<a xmlns="{"a" * (limits.MAX_XML_NAMESPACE_LENGTH + 1)}"/>'))


@case("MAX_QTI_SECONDS", "more than {} seconds", cheap=True)
def slow_file(site: Site) -> None:
    with time_passing("assessment.formats.qti.documents", "thread_time", limits.MAX_QTI_SECONDS + 1):
        _import(site, "quiz.xml", _qti(""))


@case("MAX_QTI_ITEM_ELEMENTS", "more than {} XML elements")
def large_item(site: Site) -> None:
    _import(site, "quiz.xml", _qti("<a/>" * limits.MAX_QTI_ITEM_ELEMENTS))


@case("MAX_QTI_STEPS", "more than {} steps")
def intricate_rules(site: Site) -> None:
    # Each rule takes two steps, and runs for each option and for none.
    options, rules = 199, limits.MAX_QTI_STEPS // 400 + 1
    labels = numbered('<response_label ident="o#"><material><mattext>#</mattext></material></response_label>', options)
    listing = f'<response_lid ident="r"><render_choice>{labels}</render_choice></response_lid>'
    shown = f"<presentation><material><mattext>Which?</mattext></material>{listing}</presentation>"
    _import(site, "quiz.xml", _qti(f"{shown}<resprocessing>{RULE * rules}</resprocessing>"))


@case("MAX_TYPED_ANSWER_LENGTH", "more than {} characters", cheap=True)
def long_accepted_answer(site: Site) -> None:
    _import(site, "questions.gift", "What? {=" + "a" * (limits.MAX_TYPED_ANSWER_LENGTH + 1) + "}")


@case("MAX_ESSAY_LENGTH", "the limit is {}")
def long_essay(site: Site) -> None:
    _answer(site, Draft("Q", 1, "essay", "Why?", {}, {"rubric": [], "notes": ""}), "a" * (limits.MAX_ESSAY_LENGTH + 1))
