import csv
import random
from datetime import timedelta

import pytest
from bs4 import BeautifulSoup
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from eduadapt.courses.models import Course, Enrolment, Result
from eduadapt.courses.services.copying import copy_course
from eduadapt.jobs.running import run_waiting_jobs
from eduadapt.portraits.models import Forecast, Note, PassModel, Risk
from eduadapt.portraits.models.tables import AT_THE_END
from eduadapt.portraits.queries.cohorts import training_set
from eduadapt.portraits.queries.outcomes import has_passed
from eduadapt.portraits.services.predicting import request_prediction, set_forecast
from eduadapt.portraits.services.tables import store_table
from tests.html_forms import fields_of, resend
from tests.portraits import add_results, add_students, dated_quiz, days_ago

QUICK = {"method": "logistic", "options": {"explain": False}}
MARKS = [float(mark) for mark in random.Random(1).choices(range(20), k=60)]
PASSED = ["yes" if mark + random.Random(place).gauss(0, 3) > 8 else "no" for place, mark in enumerate(MARKS)]


@pytest.fixture
def teaching(client, teacher):
    client.force_login(teacher)
    return client


def url(name, course):
    return reverse(f"portraits:{name}", args=[course.pk])


def text_of(response):
    return " ".join(BeautifulSoup(response.content, "html.parser").main.get_text().split())


def history(course, known=(), **columns):
    columns = {"mark": MARKS, "sex": ["F", "M"] * 30, "passed": PASSED} | columns
    return store_table(course, "Last year", columns, known={"passed": AT_THE_END, **dict(known)}, sensitive=["sex"])


def give_marks(course, learners, marks, when=None):
    store_table(
        course, "Marks", {"mark": marks}, learners=[each.pk for each in learners], known={"mark": when or days_ago(1)}
    )


def predicted(course):
    request_prediction(course)
    run_waiting_jobs()
    return {risk.learner: risk for risk in Risk.objects.filter(model__forecast__course=course)}


@pytest.fixture
def pupils(course, group):
    """One weak, one middling and one strong, and one without a mark, in a course that learns from a history."""
    learners = add_students(course, 1, group, "Weak") + add_students(course, 3)
    give_marks(course, learners, [1.0, 12.0, 19.0, None], days_ago(3))
    set_forecast(course, column="passed", histories=[history(course)], **QUICK)
    return learners


@pytest.fixture
def terms(course, teacher):
    """Last year's course, in which the first quiz foretold the final, and this one in its fifth week."""
    course.starts_on = days_ago(30).date()
    course.save()
    past = Course.objects.create(title="Last year", starts_on=days_ago(395).date())
    past.teachers.add(teacher)
    alumni, learners = add_students(past, 60), add_students(course, 2)
    first = dated_quiz(
        past, {each: 5 * mark for each, mark in zip(alumni, MARKS, strict=True)}, days_ago(380), title="First"
    )
    finals = {each: 70 if passed == "yes" else 30 for each, passed in zip(alumni, PASSED, strict=True)}
    final = dated_quiz(past, finals, days_ago(300), title="Final")
    own_first = dated_quiz(
        course, dict(zip(learners, (5, 95), strict=True)), days_ago(15), title="First", lineage=first.activity.lineage
    )
    own_final = dated_quiz(course, {}, None, title="Final", lineage=final.activity.lineage, assigned=False)
    forecast = set_forecast(course, quiz=own_final.activity, band="sufficient", past_courses=[past], **QUICK)
    return forecast, past, finals, final, own_first, learners


def test_a_fact_dated_after_the_prediction_changes_nothing(course, terms):
    _, past, finals, _, own_first, (weak, strong) = terms

    def standing():
        risks = {learner: (risk.chance, risk.reasons) for learner, risk in predicted(course).items()}
        return risks, PassModel.objects.values_list("digest", "trained_at").get()

    before = standing()
    assert before[0][weak][0] < 0.5 < before[0][strong][0]
    dated_quiz(past, finals, days_ago(360), title="Five days after this point of term")
    add_results(own_first, {weak: 100}, days_ago(-1))
    assert standing() == before

    dated_quiz(past, finals, days_ago(370), title="Five days before it")
    assert standing()[1] != before[1]


def test_nothing_at_or_after_an_early_outcome_is_an_input(terms):
    forecast, past, finals, final, *_ = terms
    before = training_set(forecast, timezone.now()).inputs
    when = days_ago(375)
    Result.objects.filter(activity=final.activity).update(known_at=when)
    dated_quiz(past, finals, when, title="At the same moment")
    dated_quiz(past, finals, days_ago(370), title="Afterwards")
    after = training_set(forecast, timezone.now()).inputs
    assert after.columns["scores:mean"] == before.columns["scores:mean"] != []
    assert not [key for key in after.columns if str(final.activity.lineage) in key]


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


def test_a_copy_keeps_the_set_up_and_learns_from_the_course_it_came_from(teaching, teacher, course, terms):
    forecast, past, *_ = terms
    copy = copy_course(teacher, course, Course(title="Next year", starts_on=days_ago(-200).date()))
    assert (copy.forecast.quiz.course, copy.forecast.quiz.lineage) == (copy, forecast.quiz.lineage)
    assert set(copy.forecast.past_courses.all()) == {past, course}
    assert resend(teaching, url("set_up_model", copy)).status_code == 302
    assert str(Forecast.objects.get(course=copy)) == "“sufficient” or better in Final"
    assert predicted(copy) == {}
    assert "Nothing is known of this class yet" in text_of(teaching.get(url("attention", copy)))


def test_shuffled_outcomes_yield_no_predictions(teaching, course, pupils):
    assert predicted(course)
    shuffled = random.Random(0).sample(PASSED, len(PASSED))
    set_forecast(course, column="passed", histories=[history(course, passed=shuffled)], **QUICK)
    assert predicted(course) == {}
    assert "No predictions: the model is not clearly better than guessing" in text_of(
        teaching.get(url("model", course))
    )
    assert "chance to pass" not in text_of(teaching.get(url("risks", course)))


def test_a_fact_that_two_measures_state_is_one_input(terms):
    names = [measure.name for measure in training_set(terms[0], timezone.now()).measures.values()]
    assert "Mean score" in names
    assert not {"First", "First: band"} & set(names)


def test_the_list_gives_reasons_notes_and_no_made_up_risk(teaching, teacher, course, group, pupils):
    weak, _, strong, unknown = pupils
    risks = predicted(course)
    assert [risks[each].band for each in (weak, strong, unknown)] == ["at-risk", "on-track", "unknown"]
    assert (risks[unknown].chance, risks[unknown].reasons) == (None, [])
    Note.objects.create(enrolment=weak.enrolments.get(), author=teacher, text="=Rang home")
    for name in ("attention", "risks"):
        page = text_of(teaching.get(url(name, course)))
        assert "mark: 1; the class median is 12" in page
        assert "Rang home" in page
    assert "Pupil" not in text_of(teaching.get(url("risks", course), {"group": group.pk}))
    rows = list(csv.reader(teaching.get(url("risks", course), {"download": "csv"}).content.decode().splitlines()))
    assert [row[0] for row in rows[1:]] == ["Weak 0", "Pupil 0", "Pupil 1", "Pupil 2"]
    assert rows[1][-2:] == ["mark: 1; the class median is 12", "'=Rang home"]


def test_the_list_takes_the_same_queries_for_more_students(teaching, course, pupils):
    def queries():
        predicted(course)
        with CaptureQueriesContext(connection) as captured:
            teaching.get(url("risks", course))
        return len(captured)

    few = queries()
    give_marks(course, add_students(course, 12), [2.0] * 12)
    assert queries() == few


def test_a_student_sees_no_risk(client, course, student, pupils):
    give_marks(course, [student.learner], [0.0])
    assert predicted(course)[student.learner].band == "at-risk"
    client.force_login(student)
    for address in (url("own", course), course.get_absolute_url(), "/"):
        page = text_of(client.get(address)).lower()
        assert "risk" not in page
        assert "chance" not in page


def test_newly_at_risk_lasts_a_week_however_often_it_refreshes(course, pupils, monkeypatch):
    _, slipping, *_ = pupils

    def new_after(days):
        monkeypatch.setattr(timezone, "now", lambda: start + timedelta(days=days))
        return [learner for learner, risk in predicted(course).items() if risk.is_new]

    start = timezone.now()
    assert new_after(0) == []
    trained_at = PassModel.objects.get().trained_at
    give_marks(course, [slipping], [0.0], start + timedelta(days=9))
    assert [new_after(days) for days in (10, 10, 16, 17.1)] == [[slipping], [slipping], [slipping], []]
    assert PassModel.objects.get().trained_at == trained_at


def test_inputs_are_what_this_class_has_in_time_and_sensitive_ones_only_by_choice(course):
    course.starts_on = days_ago(10).date()
    course.save()
    ours = {name: [mark] for mark, name in enumerate(("mark", "week 2", "week 3", "project"))} | {"sex": ["F"]}
    store_table(course, "Ours", ours, learners=[add_students(course, 1)[0].pk])
    known = {"week 2": 2, "week 3": 3, "project": AT_THE_END}
    table = history(course, known, **dict.fromkeys([*known, "only theirs"], MARKS))

    def inputs(**choices):
        forecast = set_forecast(course, column="Passed", histories=[table], **choices)
        return {measure.name for measure in training_set(forecast, timezone.now()).measures.values()}

    assert inputs() == {"mark", "week 2"}
    assert inputs(uses_sensitive=True) == {"mark", "week 2", "sex"}


def test_a_history_alone_gives_a_trial_with_a_giveaway_flagged_and_errors_by_sex(teaching, course):
    table = history(course, certificate=[{"yes": "sent", "no": "none"}[each] for each in PASSED])
    page = teaching.get(url("model", course), {"table": table.pk})
    assert (fields_of(page)["outcome"], fields_of(page)["histories"]) == (["column:passed"], [str(table.pk)])
    resend(teaching, url("set_up_model", course), page, method="logistic")
    run_waiting_jobs()

    model = PassModel.objects.get()
    assert list(model.risks.order_by("past_student").values_list("chance", flat=True)) == model.held_out
    words = text_of(teaching.get(url("model", course)))
    for expected in ("giving the outcome away: certificate", "sex: F", "Left out as sensitivesex", "Boosted trees"):
        assert expected in words
    words = text_of(teaching.get(url("risks", course)))
    for expected in ("Past students, as the model would have ranked them", "In fact did not pass", "Import this class"):
        assert expected in words


def test_a_class_learns_from_those_of_its_students_who_have_an_outcome(course):
    learners = add_students(course, 61)
    columns, known = {"mark": [*MARKS, 0.0], "passed": [*PASSED, None]}, {"mark": days_ago(2)}
    store_table(course, "Ours", columns, learners=[each.pk for each in learners], known=known)
    set_forecast(course, column="passed", **QUICK)
    risks = predicted(course)
    assert sorted(risks[each].chance for each in learners[:60]) == sorted(PassModel.objects.get().held_out)
    assert (risks[learners[60]].band, risks[learners[60]].passed) == ("at-risk", None)


def test_students_who_were_imported_twice_are_learnt_from_once(course):
    learners = add_students(course, 60)
    columns, known = {"mark": MARKS, "passed": PASSED}, {"mark": days_ago(2)}
    store_table(course, "Ours", columns, learners=[each.pk for each in learners], known=known)
    again, others = history(course), history(course, mark=MARKS[::-1])
    for table in (again, others):
        for learner, row in zip(learners, table.rows.order_by("pk"), strict=True):
            row.label = learner.name
            row.save()
    training = training_set(set_forecast(course, column="passed", histories=[again, others]), timezone.now())
    assert [len(cohort.with_outcome) for cohort in training.cohorts] == [60, 0, 60]


@pytest.mark.parametrize(
    ("columns", "known", "message"),
    [
        ({"passed": ["yes"] * 60}, {}, "There is only one outcome"),
        ({"passed": PASSED[:12] + [None] * 48}, {}, "There are too few students"),
        ({}, {"passed": 0}, "No fact is dated before the outcome"),
    ],
)
def test_a_history_that_teaches_nothing_says_why(teaching, course, columns, known, message):
    set_forecast(course, column="passed", histories=[history(course, known, **columns)], **QUICK)
    assert predicted(course) == {}
    assert message in text_of(teaching.get(url("model", course)))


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


def test_another_teachers_course_and_history_cannot_be_learnt_from(teaching, course, outsider):
    theirs = outsider.courses_taught.get()
    secret = store_table(theirs, "Secret", {"hidden": MARKS, "passed": PASSED})
    history(course)
    page = teaching.get(url("model", course), {"table": secret.pk})
    assert not {"Secret", "hidden", "History"} & set(text_of(page).split())
    resend(teaching, url("set_up_model", course), page, histories=[secret.pk], past_courses=[theirs.pk])
    assert (course.forecast.histories.count(), course.forecast.past_courses.count()) == (0, 0)


def test_another_outcome_or_stopping_drops_the_predictions_at_once(teaching, course, pupils):
    assert predicted(course)
    set_forecast(course, column="mark", pass_mark=10)
    assert not Risk.objects.exists()
    teaching.post(url("stop_model", course))
    assert not Forecast.objects.exists()
