import pytest
from django.utils import timezone

from eduadapt.courses.models import Enrolment, Result
from eduadapt.portraits.models import Forecast, PassModel
from eduadapt.portraits.queries.cohorts import training_set
from eduadapt.portraits.queries.outcomes import has_passed
from eduadapt.portraits.services.predicting import set_forecast
from eduadapt.portraits.services.tables import store_table
from tests import quizzes
from tests.early_warning import MARKS, PASSED, give_marks, predicted, text_of, url
from tests.html_forms import resend
from tests.portraits import add_results, add_students, days_ago


def test_past_students_without_an_outcome_are_left_out_and_counted(teaching, course, terms):
    _, past, finals, final, *_ = terms
    missing, excused, withdrawn = list(finals)[:3]
    for learner, status in ((missing, "missing"), (excused, "excused")):
        Result.objects.create(activity=final.activity, learner=learner, status=status)
    past.enrolments.filter(learner=withdrawn).update(status=Enrolment.Status.WITHDRAWN)
    predicted(course)
    report = PassModel.objects.get().report
    assert (report["students"], report["failed"]) == (57, PASSED[3:].count("no"))
    assert "not counted as failing: 3" in text_of(teaching.get(url("model", course)))


@pytest.mark.parametrize(
    ("cells", "question", "answer", "outcomes"),
    [
        ([9.5, 10.0, 15.0, "absent"], "lowest that passes", {"pass_mark": "10"}, [False, True, True, None]),
        (
            ["A", "b", "F", "W"],
            "Tick at least one",
            {"passing_values": ["A", "b"], "failing_values": ["F"]},
            [True, True, False, None],
        ),
    ],
)
def test_the_form_asks_what_passes_and_other_words_are_no_fail(teaching, course, cells, question, answer, outcomes):
    store_table(course, "Last year", {"mark": MARKS[:4], "grade": cells})
    address = url("set_up_model", course)
    refused = resend(teaching, address)
    assert question in text_of(refused)
    resend(teaching, address, refused, **answer)
    assert [has_passed(Forecast.objects.get(), cell) for cell in cells] == outcomes


def test_a_running_total_is_an_outcome_once_the_course_has_ended(course):
    learners, dates = [each.pk for each in add_students(course, 2)], [days_ago(14), days_ago(3)]
    for when, totals in zip(dates, ([90.0, 40.0], [95.0, 70.0]), strict=True):
        store_table(course, "Canvas", {"Current Score": totals}, learners=learners, known={"Current Score": when})
    forecast = set_forecast(course, column="Current Score", pass_mark=50)
    assert training_set(forecast, timezone.now()).this_class.passed == [None, None]
    course.ends_on = days_ago(2).date()
    this_class = training_set(forecast, timezone.now()).this_class
    assert (this_class.passed, this_class.outcome_began) == ([True, True], dates[1])


def test_an_early_outcome_freezes_nobody_and_can_be_taken_back(course, pupils):
    _, slipping, leaver, _ = pupils
    store_table(course, "Left", {"passed": ["no"]}, learners=[leaver.pk], known={"passed": days_ago(2)})
    give_marks(course, [slipping], [0.0])
    risks = predicted(course)
    assert (risks[slipping].band, risks[leaver].band, risks[leaver].chance) == ("at-risk", "decided", None)
    assert PassModel.objects.get().report["students"] == 60
    store_table(course, "Put right", {"passed": [None]}, learners=[leaver.pk])
    assert predicted(course)[leaver].band == "on-track"


def test_an_early_sitter_is_not_learnt_from_and_a_reopened_attempt_is_no_outcome(terms):
    forecast, _, finals, final, _, learners = terms
    Result.objects.filter(activity=final.activity, learner=next(iter(finals))).update(known_at=days_ago(390))
    add_results(forecast.quiz.quiz, dict.fromkeys(learners, 1), days_ago(25))
    for learner in learners:
        Result.objects.create(activity=forecast.quiz, learner=learner, status="reopened", known_at=days_ago(24))
    training = training_set(forecast, timezone.now())
    assert (len(training.passed), training.this_class.passed) == (59, [None, None])
    assert "scores:mean" in training.measures


def test_an_uploaded_outcome_has_the_date_of_its_row(course):
    add_students(course, 1, name="Ana")
    header = "Last name,First name,Status,Started,Completed,Duration,Grade/2.00,Q. 1 /1.00,Q. 2 /1.00"
    for title, days in ("After", 10), ("Midterm", 20):
        quiz, day = quizzes.make_quiz(course, 2, title=title), f"{days_ago(days):%Y-%m-%d %H:%M}"
        quizzes.upload(quiz, f"{header}\n0,Ana,Finished,{day},{day},1 min,1.00,1.00,0.00")
    this_class = training_set(set_forecast(course, quiz=quiz.activity, band="x"), timezone.now()).this_class
    assert (len(this_class.with_outcome), this_class.columns) == (1, [])
