from dataclasses import replace

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from assessment.drafts import SharedText
from assessment.media_names import media_name
from assessment.models import Media, Passage
from assessment.queries.bank import bank_of, draft_of
from assessment.queries.sheets import current_model, sheet_of
from assessment.services.media import store_media
from assessment.services.questions import create_question, create_questions
from assessment.services.quizzes import add_questions, create_quiz, set_draw
from assessment.services.regrading import drop
from eduadapt.courses.models import Course
from tests.every_type import EVERY_TYPE, PICTURE
from tests.html_forms import fields_of, resend
from tests.quizzes import choice, learn, sit, text_of, url

RIVERS = SharedText("Rivers", "They flow.")


@pytest.fixture
def next_year(teacher):
    course = Course.objects.create(title="Next year")
    course.teachers.add(teacher)
    return course


@pytest.fixture
def act(as_teacher, course):
    """Choose questions by name, or else all that match the query, and confirm."""

    def act(action, *names, query="", **fields):
        address = url("bulk_action", course) + query
        ticked = list(course.questions.filter(name__in=names).values_list("pk", flat=True))
        page = as_teacher.post(address, {"action": action, "questions": ticked, "scope": "ticked" if names else "all"})
        return text_of(as_teacher.post(address, fields_of(page) | fields, follow=True))

    return act


def sheet(quiz):
    quiz.refresh_from_db()
    return sheet_of(quiz.version_id)


def test_drafts_are_stored_in_order_and_read_back(course):
    drafts = [replace(draft, passage=RIVERS) for draft in EVERY_TYPE.values()]
    create_questions(course, drafts)
    assert [draft_of(question) for question in bank_of(course)] == drafts
    create_question(course, choice(1, passage=RIVERS, topics=["mixed ", "MIXED", " "]))
    assert (Passage.objects.count(), course.topics.get().questions.count()) == (1, len(drafts) + 1)


def test_the_bank_is_filtered_by_type_missing_topic_and_any_alphabet(as_teacher, course):
    create_questions(course, [*EVERY_TYPE.values(), choice(1, stem="Čebula (c++)", topics=[])])

    def found(**query):
        return [line.label for line in as_teacher.get(url("bank", course), query).context["lines"]]

    assert found(kind="essay") == ["Essay"]
    assert found(topic="none") == found(search="čEBULA (c++") == ["Q1"]


def test_the_bank_and_its_actions_take_no_more_queries_for_more_questions(as_teacher, course, act):
    def queries(size):
        create_questions(course, [choice(at, passage=SharedText(f"P{at}", "Text")) for at in range(size)])
        with CaptureQueriesContext(connection) as counted:
            as_teacher.get(url("bank", course))
            as_teacher.get(url("passages", course))
            act("points", points=size)
            act("add_topic", name=f"Topic {size}")
            act("passage", passage=course.passages.first().pk)
        return len(counted)

    assert queries(2) == queries(40)


def test_a_preview_shows_the_key_and_marks_a_tried_answer(as_teacher, course):
    address = url("preview_question", create_question(course, EVERY_TYPE["multiple"]))
    assert "Right answer: IronZinc" in text_of(as_teacher.get(address))
    assert "earns 0 of 2. Neon is a gas." in text_of(as_teacher.post(address, {"answer": [0, 1, 2]}))


def test_topics_change_for_all_that_match_and_random_draws_follow(course, quiz, act):
    odd, drawing = course.topics.get(name="Odd"), create_quiz(course, title="Drawn")
    set_draw(drawing, odd, count=1, points=1)
    act("add_topic", query="?search=Q2", name="odd")
    assert len(sheet(drawing).items) == 3
    assert "1 question was left out" in act("remove_topic", "Q1", "Q4", topic=odd.pk)
    assert [item.summary for item in sheet(drawing).items] == ["Stem number 2?", "Stem number 3?"]


def test_points_are_set_but_not_on_descriptions(course, quiz, act):
    description = create_question(course, EVERY_TYPE["description"])
    assert "done for 4 questions" in act("points", points=2.5)
    assert (sheet(quiz).total, course.questions.get(pk=description.pk).points) == (10, 0)


def test_questions_join_a_quiz_on_trial_and_those_in_it_still_count(course, quiz, act):
    create_question(course, choice(5))
    act("quiz", quiz=quiz.pk, on_trial="on")
    assert (len(sheet(quiz).items), [item.summary for item in sheet(quiz).trials]) == (4, ["Stem number 5?"])


def test_deleting_spares_what_is_asked_or_was_answered(course, student, quiz, act):
    sit(quiz, student)
    drop(quiz, course.questions.get(name="Q1"), None)
    create_question(course, choice(5))
    assert "4 questions were left out" in act("delete")
    assert sorted(course.questions.values_list("name", flat=True)) == ["Q1", "Q2", "Q3", "Q4"]


def test_questions_that_came_after_the_confirmation_page_are_not_deleted(as_teacher, course):
    create_question(course, choice(1))
    page = as_teacher.post(url("bulk_action", course), {"action": "delete", "scope": "all"})
    create_question(course, choice(2))
    assert "The bank has changed" in text_of(resend(as_teacher, url("bulk_action", course), page))
    assert course.questions.count() == 2


def test_a_copy_brings_everything_and_is_made_once(course, next_year, act):
    store_media(course, {media_name(PICTURE): PICTURE})
    draft = choice(1, passage=SharedText("Shape", f"![A triangle](media:{media_name(PICTURE)})"))
    original = create_question(course, draft)
    act("copy", target=next_year.pk)
    assert "already in that course" in act("copy", target=next_year.pk)
    copy = next_year.questions.get()
    assert (draft_of(copy), copy.copied_from, copy.key.version.passage.course) == (draft, original, next_year)
    assert Media.objects.filter(course=next_year, name=media_name(PICTURE)).exists()


def test_copies_are_asked_adaptively_at_once(adaptive_quiz, next_year, act):
    act("copy", target=next_year.pk)
    quiz = create_quiz(next_year, title="Again")
    add_questions(quiz, list(bank_of(next_year)))
    learn(quiz)
    assert current_model(quiz)


def test_actions_reach_no_other_teachers_course(as_teacher, course, outsider, quiz, act):
    theirs = outsider.courses_taught.get()
    foreign = create_question(theirs, choice(9))
    act("copy", target=theirs.pk)
    as_teacher.post(url("bulk_action", course), {"action": "delete", "questions": [foreign.pk], "count": 1})
    assert list(theirs.questions.all()) == [foreign]


@pytest.mark.parametrize(("query", "count"), [("", 4), ("?search=Q2", 1)])
def test_all_that_match_are_exported(as_teacher, course, quiz, query, count):
    page = as_teacher.post(url("bulk_action", course) + query, {"action": "export", "scope": "all"})
    assert f'action="{url("export_questions", course)}"' in page.content.decode()
    assert resend(as_teacher, url("export_questions", course), page).getvalue().count(b"<questiontext") == count


def test_a_passage_is_written_chosen_and_shared(as_teacher, course, quiz, act):
    resend(as_teacher, url("new_passage", course), title="Rivers", text="They flow.")
    assert "already has" in text_of(resend(as_teacher, url("new_passage", course), title="Rivers", text="They flow."))
    passage = Passage.objects.get()
    resend(as_teacher, url("edit_question", course.questions.get(name="Q1")), passage=passage.pk)
    act("passage", "Q3", passage=passage.pk)
    assert sheet(quiz).passages == ((0, 2),)
    assert "cannot be deleted" in text_of(as_teacher.post(url("delete_passage", passage), follow=True))


def test_a_passage_that_no_quiz_ever_showed_can_be_deleted(as_teacher, course, act):
    create_question(course, choice(1, passage=RIVERS))
    act("passage", passage="")
    as_teacher.post(url("delete_passage", Passage.objects.get()))
    assert (Passage.objects.count(), draft_of(course.questions.get())) == (0, choice(1))


@pytest.mark.parametrize(("answer", "is_kept"), [({}, False), ({"results": "keep"}, True)])
def test_editing_a_passage_makes_new_versions_of_its_questions(as_teacher, course, student, quiz, answer, is_kept):
    add_questions(quiz, [create_question(course, choice(5, passage=RIVERS))])
    before, address = sheet_of(sit(quiz, student).version_id), url("edit_passage", Passage.objects.get())
    resend(as_teacher, address, title="Streams")
    assert sheet(quiz).version == before.version
    resend(as_teacher, address, resend(as_teacher, address, text="They run."), **answer)
    assert [each.items[4].key.version.passage_text for each in (before, sheet(quiz))] == ["They flow.", "They run."]
    assert (sheet(quiz).pools == before.pools) == is_kept
