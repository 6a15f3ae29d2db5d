from datetime import timedelta

import pytest
from django.utils import timezone

from assessment.devices import device_of
from assessment.models import Attempt, Mark
from assessment.queries.sheets import sheet_of
from assessment.services import regrading
from assessment.services.attempts import go_on, play
from assessment.services.marking import mark_essay, release_marks
from eduadapt.courses.models import Result
from eduadapt.portraits import facts
from eduadapt.portraits.queries.facts import facts_at
from eduadapt.portraits.wording import word_cell, word_typical
from sequences.models import Completion, TraitValue
from sequences.services.measures import set_measures
from tests import questionnaires, quizzes, studies
from tests.portraits import add_results, add_students, dated_quiz, days_ago, values_of


def said(course, learner, moment=None, **options):
    """One student's facts in words, by name."""
    table = facts_at(course, moment or timezone.now(), **options)
    at = table.learners.index(learner.pk)
    return {each.measure.name: word_cell(each, at) for each in table.columns if each.values[at] is not None}


def test_scores_make_a_mean_a_change_and_a_count_without_pretests_and_practice(course):
    (ana,) = add_students(course, 1)
    dated_quiz(course, {ana: 10}, days_ago(30), title="Entry", stage="pretest")
    dated_quiz(course, {ana: 100}, days_ago(25), title="Drill", purpose="practice")
    dated_quiz(course, {ana: 40}, days_ago(10), title="Second", stage="midtest")
    first = dated_quiz(course, {ana: 70}, days_ago(20), title="First")
    add_results(first, {ana: 80}, days_ago(1))

    now = said(course, ana)
    assert (now["Mean score"], now["Change in scores"], now["Quizzes in the lowest band"]) == (
        "60%",
        "down 40 points",
        "1",
    )
    assert (now["Pretest"], now["Mid-term test"], now["First: band"]) == ("10%", "40%", "excellent")
    assert said(course, ana, days_ago(5))["First"] == "70%"


def test_a_hard_quiz_is_no_fall(course):
    ana, *others = add_students(course, 6)
    dated_quiz(course, dict.fromkeys([ana, *others], 80), days_ago(9))
    dated_quiz(course, dict.fromkeys(others, 50) | {ana: 20}, days_ago(2))
    assert said(course, ana)["Change in scores"] == "down 25 points"
    assert said(course, others[0])["Change in scores"] == "up 5 points"


def test_homework_counts_once_due_or_done_and_never_as_a_zero(course):
    done, late, excused, absent = add_students(course, 4)
    past = dated_quiz(course, {done: 90}, days_ago(6), due_at=days_ago(5), is_homework=True)
    add_results(past, {late: 60}, days_ago(3), status="late")
    Result.objects.create(learner=excused, activity=past.activity, status="excused", known_at=days_ago(7))
    dated_quiz(course, {done: 70}, days_ago(1), due_at=days_ago(-2), is_homework=True)

    table = facts_at(course, timezone.now())
    assert values_of(table, facts.HOMEWORK_MISSED) == {done.pk: 0, late.pk: 0, absent.pk: 1}
    assert values_of(table, facts.HOMEWORK_LATE) == {done.pk: 0, late.pk: 1, absent.pk: 0}
    assert values_of(table, facts.MEAN_SCORE) == {done.pk: pytest.approx(0.8), late.pk: 0.6}
    assert (said(course, done)["Homework done"], word_typical(table.column(facts.HOMEWORK_DONE))) == (
        "2 of 2",
        "1 of 1",
    )
    assert said(course, late, days_ago(4))["Homework done"] == "0 of 1"
    assert said(course, absent, days_ago(5.5)) == {}


def test_a_quiz_that_is_left_out_adds_to_no_measure(course, student):
    quizzes.sit(quizzes.make_quiz(course, 2, is_homework=True), student)
    before = facts_at(course, tomorrow := days_ago(-1))
    outcome = quizzes.make_quiz(course, 2, title="Final", is_homework=True, stage="posttest")
    study = studies.make_study(course, assigned=False)
    study.posttest = outcome.activity
    study.save()
    quizzes.sit(outcome, student, knows=lambda index: False)
    studies.give_scores(study, "posttest", {student: 20})

    assert facts_at(course, tomorrow, leave_out=[outcome.pk]) == before
    assert said(course, student.learner)["Reading skills: Posttest"] == "20%"


def test_a_late_joiner_owes_no_earlier_homework_unless_their_results_were_imported(course):
    *old, newcomer, imported = add_students(course, 6)
    course.enrolments.filter(learner__in=old).update(created_at=days_ago(40))
    for days, done in (20, [*old, imported]), (10, old):
        dated_quiz(course, dict.fromkeys(done, 70), days_ago(days + 1), due_at=days_ago(days), is_homework=True)
    missed = values_of(facts_at(course, timezone.now()), facts.HOMEWORK_MISSED)
    assert (missed.get(newcomer.pk), missed[imported.pk]) == (None, 1)


def test_a_studys_pretest_adds_to_no_mean(course):
    (learner,) = add_students(course, 1)
    dated_quiz(course, {learner: 80}, days_ago(1))
    set_measures(studies.make_study(course), pretest=dated_quiz(course, {learner: 10}, days_ago(2)).activity)
    assert values_of(facts_at(course, timezone.now()), facts.MEAN_SCORE) == {learner.pk: 0.8}


def test_later_facts_of_every_source_change_nothing(course, student, classmate):
    quiz, drill = quizzes.make_quiz(course, is_homework=True), quizzes.make_quiz(course, 2, purpose="practice")
    essay, study = quizzes.make_essay_quiz(course), studies.make_study(course)
    survey = questionnaires.make_questionnaire(course)
    attempt = quizzes.sit(quiz, student, knows=lambda index: index < 3)
    quizzes.sit(drill, student)
    written = quizzes.write_essay(essay, student)
    mark_essay(written, sheet_of(essay.version_id).items[1], Mark(points=2), None)
    questionnaires.answer(survey, student)
    studies.give_scores(study, "pretest", {student: 40})
    before = facts_at(course, moment := timezone.now())
    then = said(course, student.learner, moment)
    assert (then["Odd"], then["Even"], then["Practice rounds"], then["Confidence"]) == ("100%", "50%", "1", "High")
    assert (then["I speak up."], then["How many hours?"], then["Reading skills: Pretest"]) == (
        "Strongly agree",
        "3",
        "40%",
    )
    assert not {"Writing", "Essay", "Anything else?"} & set(then)

    release_marks(essay, None)
    regrading.override(
        attempt, course.questions.filter(items__version=quiz.version).get(name="Q1"), Mark(points=0), None
    )
    regrading.drop(quiz, course.questions.filter(items__version=quiz.version).get(name="Q4"), None)
    quiz.refresh_from_db()
    quizzes.sit(quiz, classmate)
    quizzes.sit(drill, student, knows=lambda index: False)
    questionnaires.answer(survey, classmate)
    TraitValue.objects.create(trait=course.traits.get(name="Confidence"), learner=student.learner, level="Low")
    studies.give_scores(study, "pretest", {student: 90})
    Completion.objects.create(unit=study.units.first(), learner=classmate.learner)

    assert facts_at(course, moment) == before
    now = said(course, student.learner)
    assert (now["Odd"], now["Even"], now["Practice rounds"], now["Confidence"]) == ("50%", "100%", "2", "Low")
    assert (now["Writing"], now["Essay"], now["Reading skills: Pretest"]) == ("60%", "50%", "90%")


def test_topics_of_an_adaptive_quiz_are_estimates_for_its_full_test(course, student):
    quiz = quizzes.make_adaptive_quiz(course)
    attempt = quizzes.sit(quiz, student, knows=lambda index: index < 12)
    table = facts_at(course, moment := timezone.now())
    odd, even = table.column("topic:odd"), table.column("topic:even")
    assert (odd.out_of, odd.estimated, table.column(facts.MEAN_SCORE).estimated) == ([7], [True], [True])
    assert 7 * (odd.values[0] + even.values[0]) == pytest.approx(attempt.score, abs=1)
    assert said(course, student.learner)["Odd"].startswith("about ")

    go_on(attempt, in_full=True)
    quizzes.answer_all(Attempt.objects.get(pk=attempt.pk), knows=lambda index: index < 12)
    assert facts_at(course, moment) == table
    assert said(course, student.learner)["Odd"] == "86%"


def test_uploaded_rows_belong_to_their_own_dates(course):
    (learner,) = add_students(course, 1, name="Ana")
    quiz, day = quizzes.make_quiz(course, 2), f"{days_ago(20.5):%Y-%m-%d %H:%M}"
    header = "Last name,First name,Status,Started,Completed,Duration,Grade/2.00,Q. 1 /1.00,Q. 2 /1.00"
    quizzes.upload(quiz, f"{header}\n0,Ana,Finished,{day},{day},1 min,1.00,1.00,0.00")
    then = said(course, learner, days_ago(10))
    assert (then["Check-up"], then["Odd"], then["Days since last active"]) == ("50%", "100%", "10 days")
    assert said(course, learner, days_ago(22)) == {}


def test_habits_come_from_attempts(client, course, student, classmate):
    quiz = quizzes.make_quiz(course, 2)
    client.force_login(student)
    client.post(quizzes.url("start", quiz), headers={"User-Agent": "Mozilla/5.0 (Linux; Android 14) Mobile Safari"})
    attempt = quiz.attempts.get()
    for used in range(2):
        play(attempt, "talk.mp3", used=used)
    quizzes.answer_all(attempt)
    quiz.attempts.update(timings=[30, 52])

    soon = timezone.now() + timedelta(days=3, hours=1)
    now = said(course, student.learner, soon)
    assert (now["Usual device"], now["Replays of recordings"], now["Time per answer"]) == ("Phone", "1", "41 s")
    assert said(course, classmate.learner, soon) == {"Group": "8A", "Days since last active": "3 days"}
    assert [device_of(each) for each in ("(iPad) Mobile", "(Android 14) Safari", "(X11)", "")] == [
        "tablet",
        "tablet",
        "computer",
        "",
    ]


def test_an_anonymous_questionnaire_says_nothing_of_anyone(course, student):
    survey = questionnaires.make_questionnaire(course, is_anonymous=True)
    before = facts_at(course, tomorrow := days_ago(-1))
    questionnaires.answer(survey, student)
    assert facts_at(course, tomorrow) == before


def test_the_items_of_a_sensitive_trait_are_sensitive(course, student):
    questionnaires.answer(questionnaires.make_questionnaire(course), student)
    course.traits.filter(name="Confidence").update(is_sensitive=True)
    sensitive = {each.measure.name for each in facts_at(course, timezone.now()).columns if each.measure.is_sensitive}
    assert sensitive == {"Confidence", "I speak up.", "I keep quiet."}
