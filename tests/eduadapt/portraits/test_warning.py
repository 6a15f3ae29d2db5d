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
from eduadapt.courses.services.courses import add_teacher
from eduadapt.jobs.running import run_waiting_jobs
from eduadapt.portraits.models import Forecast, Note, PassModel, Risk
from eduadapt.portraits.models.tables import AT_THE_END
from eduadapt.portraits.queries.cohorts import training_set
from eduadapt.portraits.queries.outcomes import has_passed
from eduadapt.portraits.services.predicting import request_prediction, set_forecast
from eduadapt.portraits.services.tables import store_table
from tests import quizzes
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
    assert not any(risk.reasons for risk in risks.values() if risk.band == "on-track")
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
    give_marks(course, add_students(course, 12), MARKS[:12])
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
    assert [len(cohort.with_outcome) for cohort in training.cohorts] == [60, 60, 0]


@pytest.mark.parametrize(
    ("columns", "known", "message"),
    [
        ({"passed": ["yes"] * 60}, {}, "There is only one outcome"),
        ({"passed": PASSED[:12] + [None] * 48}, {}, "There are too few students"),
        ({"mark": [float(each == "yes") for each in PASSED]}, {}, "giving the outcome away: “mark”"),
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


def test_a_teacher_of_only_a_copy_keeps_its_outcome_and_reads_no_other_column(client, teacher, course, outsider):
    columns = {"Concern": ["in care", "none"], "grade": ["A", "expelled"]}
    store_table(course, "Private", columns, learners=[each.pk for each in add_students(course, 2)])
    Course.objects.update(starts_on=days_ago(400).date())
    course.refresh_from_db()
    set_forecast(course, column="grade", passing_values=["A"], failing_values=["F"])
    copy = copy_course(teacher, course, Course(title="Next", starts_on=days_ago(1).date()), with_teachers=False)
    add_teacher(teacher, copy, outsider)
    client.force_login(outsider)
    address = url("set_up_model", copy)
    for page in client.get(address), resend(client, address, outcome="column:concern"):
        assert not {"Concern", "care", "expelled"} & set(text_of(page).split())
    store_table(copy, "A guess", {"Concern": ["yes", "no"]})
    assert "Only a teacher of" in text_of(resend(client, address, outcome="column:concern"))
    assert "Only a teacher of" in text_of(resend(client, address, passing_values="F", failing_values="A"))
    assert resend(client, address).status_code == 302
    assert Forecast.objects.get(course=copy).failing_values == ["F"]


def test_a_corrected_file_replaces_the_older_but_another_year_with_its_labels_does_not(course):
    def year(seed, correction=0):
        draw = random.Random(seed)
        ticks = {name: [float(draw.random() < 0.9) for _ in MARKS] for name in ("passed", "b", "c", "d")}
        return history(course, mark=[mark + correction for mark in MARKS], **ticks)

    tables = [year(1), year(2), year(1, correction=1)]
    cohorts = training_set(set_forecast(course, column="passed", histories=tables), timezone.now()).cohorts
    assert [(each.source, each.repeats) for each in cohorts] == [
        (tables[2].pk, 0),
        (tables[1].pk, 0),
        (tables[0].pk, 60),
    ]


def test_one_who_repeats_a_course_is_learnt_from_once(terms):
    forecast, _, finals, _, first, _ = terms
    earlier = Course.objects.create(title="The year before", starts_on=days_ago(760).date())
    learners = [*add_students(earlier, 5, name="Old"), next(iter(finals))]
    Enrolment.objects.create(course=earlier, learner=learners[-1])
    dated_quiz(earlier, dict.fromkeys(learners, 10), days_ago(750), title="First", lineage=first.activity.lineage)
    dated_quiz(earlier, dict.fromkeys(learners, 10), days_ago(700), title="Final")
    forecast.past_courses.add(earlier)
    assert len(training_set(forecast, timezone.now()).passed) == 65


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


def test_telling_two_years_apart_earns_nothing(course):
    draw = random.Random(3)

    def year(rate, shift, *names):
        columns = {name: [shift + draw.random() for _ in MARKS] for name in names}
        return history(course, passed=["yes" if draw.random() < rate else "no" for _ in MARKS], **columns)

    tables = [year(0.2, 0, "mark", "a"), year(0.85, 1, "mark", "a", "b"), year(0.5, 0)]
    ours = {"mark": [0.5], "a": [0.6], "b": [0.7]}
    store_table(course, "Ours", ours, learners=[add_students(course, 1)[0].pk])
    set_forecast(course, column="passed", histories=tables, **QUICK)
    assert predicted(course) == {}
    summary = PassModel.objects.get().summary
    assert ([each["students"] for each in summary["cohorts"]], summary["unused"]["not_in_all"]) == ([0, 60, 60], ["b"])


def test_a_count_so_far_is_not_set_against_a_whole_terms(teaching, course):
    give_marks(course, add_students(course, 6), [2.0, 3.0] * 3)
    set_forecast(course, column="passed", histories=[history(course)], **QUICK)
    assert predicted(course) == {}
    assert "far from the past students' valuesmark" in text_of(teaching.get(url("model", course)))


def test_another_outcome_or_stopping_drops_the_predictions_at_once(teaching, course, pupils):
    assert predicted(course)
    set_forecast(course, column="mark", pass_mark=10)
    assert not Risk.objects.exists()
    teaching.post(url("stop_model", course))
    assert not Forecast.objects.exists()
