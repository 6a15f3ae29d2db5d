from datetime import date, datetime
from zoneinfo import ZoneInfo

import pytest
from django.urls import reverse

from assessment.drafts import SharedText
from assessment.models import Allowance, Attempt, Media, Quiz
from assessment.queries.bank import bank_of, draft_of
from assessment.queries.labels import labels_of
from assessment.queries.sheets import sheet_of
from assessment.services.media import store_media
from assessment.services.questions import create_question, create_questions
from assessment.services.quizzes import create_quiz, remove_questions, revise, set_draw
from eduadapt import registry
from eduadapt.courses.models import Assignment, Course, JoinCode
from eduadapt.courses.services.copying import copy_course
from eduadapt.jobs.models import Job
from sequences.models import Study
from sequences.models.questionnaires import Questionnaire
from sequences.services.allocating import hand_out
from sequences.services.copying import copy_questionnaire, copy_study
from sequences.services.measures import set_measures
from sequences.services.ready_made import add_ready_made
from tests.cast import enrol, make_teacher
from tests.quizzes import choice, make_adaptive_quiz, make_quiz, sit, start, text_of
from tests.studies import make_study

ZONE = ZoneInfo("Europe/Ljubljana")
FORM = {"title": "Next year", "starts_on": "2031-03-03", "page": "0" * 32}


@pytest.fixture
def course(course):
    course.starts_on = date(2030, 9, 2)
    course.save()
    return course


@pytest.fixture
def copy(course, teacher):
    return lambda **options: copy_course(teacher, course, Course(title="Next", starts_on=date(2031, 3, 3)), **options)


@pytest.fixture
def send(client, course, teacher):
    client.force_login(teacher)
    return lambda **fields: client.post(reverse("courses:copy", args=[course.pk]), FORM | fields)


def quiz_in(course):
    return Quiz.objects.get(activity__course=course)


def test_the_bank_comes_whole_and_in_order_and_no_student_does(course, student, copy):
    store_media(course, {"0" * 32 + ".png": b"picture"})
    drafts = [choice(9, points=2.5, passage=SharedText("Trip", "Text"), topics=["Even", "Odd"]), choice(1, topics=[])]
    originals = create_questions(course, drafts)
    course.passages.create(title="Unused", text="Yet")
    course.topics.filter(name="Odd").update(target=55)
    JoinCode.objects.create(course=course)
    new = copy()
    assert [(draft_of(each), each.copied_from) for each in bank_of(new)] == list(zip(drafts, originals, strict=True))
    first = bank_of(new)[0]
    assert {first.key.version.passage.course, *(topic.course for topic in first.topics.all())} == {new}
    assert (first.key.version.question, first.key.version.pool) == (first, originals[0].key.version.pool)
    assert (new.passages.count(), Media.objects.filter(course=new).count()) == (2, 1)
    assert dict(new.topics.values_list("name", "target")) == {"Even": 70, "Odd": 55}
    assert (new.copied_from, new.time_zone, new.groups.get().name) == (course, course.time_zone, "8A")
    assert not new.enrolments.exists()
    assert not new.join_codes.exists()


def test_a_quiz_keeps_its_settings_and_adapts_from_the_first_day(course, group, copy):
    quiz = make_adaptive_quiz(course, 8, mode=Quiz.Mode.PILOT_FIRST, pilot_group=group, time_limit=9, skips_allowed=5)
    new = copy(assigned=True)
    twin = quiz_in(new)
    differing = {each.name for each in Quiz._meta.fields if getattr(quiz, each.name) != getattr(twin, each.name)}
    assert differing == {"activity", "version", "model", "pilot_group"}
    assert (twin.pilot_group, twin.activity.lineage) == (new.groups.get(), quiz.activity.lineage)
    assert twin.activity.link == twin.get_absolute_url()
    assert not twin.attempts.exists()
    assert not Job.objects.filter(subject=str(twin.pk)).exists()
    assert start(twin, enrol(new, "newcomer")).taken_as == Attempt.TakenAs.ADAPTIVE


def test_an_exam_is_sealed_again_and_loses_its_exceptions(course, group, copy):
    quiz = make_quiz(course, 1, purpose=Quiz.Purpose.EXAM, access_code="open sesame", shows_answers=True)
    Allowance.objects.create(quiz=quiz, group=group, extra_minutes=5)
    twin = quiz_in(copy())
    assert twin.access_code not in ("", "open sesame")
    assert not twin.shows_answers
    assert not twin.allowances.exists()
    assert not twin.activity.assignments.exists()


@pytest.mark.parametrize("loses_topic", [False, True])
def test_a_random_draw_picks_from_the_new_bank(course, copy, loses_topic):
    questions = create_questions(course, [choice(number) for number in (1, 2, 3, 5)])
    quiz, odd = create_quiz(course, title="Drawn"), course.topics.get(name="Odd")
    set_draw(quiz, odd, count=1, points=2)
    remove_questions(quiz, questions[2].pk)
    if loses_topic:
        odd.delete()
    new = copy()
    twin = quiz_in(new)
    assert {item.question.course for item in twin.version.items.all()} == {new}
    create_question(new, choice(7))
    revise(twin)
    assert labels_of(sheet_of(twin.version_id)) == (["Q1", "Q5"] if loses_topic else ["Q1", "Q5", "Q7"])


def test_dates_keep_their_day_of_term_and_their_time_across_a_change_of_clocks(course, group, student, copy):
    quiz = make_quiz(course, 1, assigned=False, closes_at=datetime(2030, 11, 1, 9, tzinfo=ZONE))
    due_at = datetime(2030, 9, 6, 23, 59, tzinfo=ZONE)
    for whom in ({"group": group}, {"learner": student.learner}):
        Assignment.objects.create(activity=quiz.activity, due_at=due_at, **whom)
    new = copy(assigned=True)
    assignment = Assignment.objects.get(activity__course=new)
    assert (assignment.group, assignment.due_at) == (new.groups.get(), datetime(2031, 3, 7, 23, 59, tzinfo=ZONE))
    assert quiz_in(new).closes_at == datetime(2031, 5, 2, 9, tzinfo=ZONE)
    assert not quiz_in(copy(assigned=True, with_groups=False)).activity.assignments.exists()


def test_studies_share_the_copies_of_their_tests_and_keep_their_series(course, student, copy):
    study, survey = make_study(course), add_ready_made(course, "traits")
    before, after = (make_quiz(course, 1, title=title).activity for title in ("Before", "After"))
    course.traits.create(name="Support", levels=["Yes", "No"], is_sensitive=True)
    set_measures(study, questionnaire=survey.activity, traits=course.traits.all(), pretest=before, posttest=after)
    set_measures(make_study(course, title="Second"), pretest=before)
    sit(before.quiz, student)
    hand_out(study)
    Questionnaire.objects.update(is_closed=True)
    new = copy(assigned=True)
    listed, traits = (
        [list(rows.values_list(*fields)) for rows in pair]
        for pair, fields in (
            ([each.activities.order_by("created_at") for each in (course, new)], ("title", "lineage")),
            ([each.traits for each in (course, new)], ("name", "levels", "is_sensitive", "source__title")),
        )
    )
    assert (listed[0], traits[0]) == (listed[1], traits[1])
    twin = Study.objects.get(series=study.series, activity__course=new)
    assert twin.pretest == Study.objects.get(activity__title="Second", activity__course=new).pretest
    assert {each.course for each in (twin.questionnaire, twin.pretest, twin.posttest, *twin.traits.all())} == {new}
    assert (twin.handed_out_at, twin.questionnaire.questionnaire.is_closed) == (None, False)
    assert not twin.posttest.assignments.exists()


def test_a_study_takes_a_test_with_a_draw_to_another_course(course):
    create_questions(course, [choice(1), choice(3)])
    quiz, study = create_quiz(course, title="Drawn"), make_study(course)
    set_draw(quiz, course.topics.get(), count=1, points=1)
    set_measures(study, pretest=quiz.activity)
    sheet = sheet_of(copy_study(Study.objects.get(), Course.objects.create()).pretest.quiz.version_id)
    assert (labels_of(sheet), sheet.length) == (["Q1", "Q3"], 1)


def test_a_copy_within_one_course_starts_a_lineage_of_its_own(course):
    survey = add_ready_made(course, "habits")
    assert copy_questionnaire(survey, course).activity.lineage != survey.activity.lineage


def test_a_failure_leaves_nothing_behind(course, copy, monkeypatch):
    make_quiz(course, 1)
    monkeypatch.setattr(registry, "course_copiers", [*registry.course_copiers, lambda copying: 1 / 0])
    with pytest.raises(ZeroDivisionError):
        copy()
    assert (Course.objects.count(), Quiz.objects.count()) == (1, 1)


def test_a_double_click_makes_one_copy_and_other_answers_make_another(course, teacher, group, send):
    colleague = make_teacher("colleague")
    course.teachers.add(colleague)
    assert send().url == send().url == course.copies.get().get_absolute_url()
    assert (list(course.copies.get().teachers.all()), course.copies.get().groups.count()) == ([teacher], 0)
    send(title="Shared", with_teachers="on", with_groups="on")
    shared = course.copies.get(title="Shared")
    assert (set(shared.teachers.all()), shared.groups.count()) == ({teacher, colleague}, 1)


@pytest.mark.parametrize(
    ("fields", "message"),
    [({"ends_on": "2031-01-01"}, "cannot end before"), ({"starts_on": "0031-03-03"}, "Check the year")],
)
def test_impossible_dates_are_refused(course, send, fields, message):
    assert message in text_of(send(**fields))
    assert not course.copies.exists()


def test_without_a_start_to_count_from_work_arrives_as_undated_drafts(course, send):
    make_quiz(course, 1, closes_at=datetime(2030, 11, 1, tzinfo=ZONE))
    Course.objects.update(starts_on=None)
    send(assigned="on")
    twin = quiz_in(course.copies.get())
    assert (twin.closes_at, twin.activity.assignments.count()) == (None, 0)
