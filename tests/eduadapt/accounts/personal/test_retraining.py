"""What was learnt from an erased person goes, and nobody else's work is disturbed."""

from unittest import mock

import pytest

from assessment.models import Attempt, RoutingModel
from assessment.queries.readiness import FORGET, LEARN
from assessment.services.attempts import record_answer
from assessment.services.invigilating import reopen
from eduadapt.accounts.models import Learner
from eduadapt.accounts.personal import erasing
from eduadapt.accounts.personal.people import Person
from eduadapt.courses.services.deleting import delete_course
from eduadapt.jobs import leases
from eduadapt.jobs.running import run_waiting_jobs
from eduadapt.jobs.services import request_job
from eduadapt.portraits.models import ClassPortrait, ImportedRow, PassModel
from eduadapt.portraits.services.predicting import set_forecast
from sequences.models import Analysis, PublishedRule
from sequences.services.rules import publish_rule
from tests.early_warning import QUICK, give_marks, history, predicted
from tests.findings import analysed, second_is_best, simulate_class
from tests.personal import download, erase, records
from tests.portraits import refreshed
from tests.quizzes import RIGHT, answer_all, make_adaptive_quiz, sit, start, url
from tests.studies import make_study

TOLD = ("score", "band", "confidence", "points", "given", "current")


@pytest.mark.parametrize("left", ["enough", "too little", "nothing"])
def test_a_quiz_replaces_every_model_and_attempts_go_on(course, student, classmate, administrator, client, left):
    quiz = make_adaptive_quiz(course)
    finished = sit(quiz, classmate, knows=lambda index: index < 8)
    live = record_answer(start(quiz, student), position=0, response=RIGHT)
    old, past = quiz.routing_models.get(), Learner.objects.filter(user=None).order_by("name")
    past.filter(pk__in=past[{"enough": 60, "too little": 5, "nothing": 1}[left] :]).delete()
    theirs = Attempt.objects.filter(upload=None).order_by("pk").values_list(*TOLD)
    before = list(theirs)

    erase(client, administrator, past.first())
    with mock.patch("assessment.routing.training.MINIMUM_TO_COMPARE", 100):
        run_waiting_jobs(FORGET)
    quiz.refresh_from_db()
    assert RoutingModel.objects.get() != old
    assert RoutingModel.objects.get().students == past.count() + 1
    assert (quiz.model is not None) == (left == "enough")
    assert list(theirs.all()) == before

    client.force_login(student)
    assert client.get(url("attempt", live)).status_code == 200
    assert answer_all(live).band == 2
    reopen(finished, minutes=None)
    assert answer_all(Attempt.objects.get(pk=finished.pk)).band is not None


def test_a_training_that_may_have_read_them_cannot_publish(course, student, administrator):
    quiz = make_adaptive_quiz(course)
    sit(quiz, student)
    running = leases.claim(request_job(LEARN, str(quiz.pk)).pk, ["seat"])
    assert leases.renew(running)
    erasing.erase(administrator, Person.of(student))
    assert not leases.renew(running)


def test_a_study_is_analysed_again_and_its_rule_follows_or_goes(course, administrator, client):
    study = make_study(course, assigned=False)
    learners = [each.learner for each in simulate_class(study, "8A", 24, second_is_best)]
    publish_rule(study, analysed(study), "evidence", ["C1", "C2"], explores=False)
    rule, findings = PublishedRule.objects.get().rule, Analysis.objects.get().findings
    erase(client, administrator, learners[0])
    run_waiting_jobs("sequences.forget")
    assert Analysis.objects.get().findings != findings
    assert PublishedRule.objects.get().rule != rule

    Learner.objects.exclude(pk=learners[1].pk).delete()
    erase(client, administrator, learners[1])
    run_waiting_jobs("sequences.forget")
    assert (Analysis.objects.count(), PublishedRule.objects.count()) == (0, 0)


def test_a_past_student_in_a_table_is_found_exported_and_left_out_of_the_pass_model(course, administrator, client):
    table = history(course)
    table.rows.filter(pk=table.rows.first().pk).update(label="Old Timer")
    set_forecast(course, histories=[table], column="passed", **QUICK)
    predicted(course)
    person = Person.of(ImportedRow.objects.get(label="Old Timer"))
    [row] = records(download(client, administrator, person)[0], "portraits.ImportedRow")
    assert row["values"].keys() == {"mark", "sex", "passed"}
    assert person.get_absolute_url() in client.get("/people/data/", {"search": "timer old"}).text
    assert len(PassModel.objects.get().held_out) == 60

    erase(client, administrator, person.row)
    run_waiting_jobs()
    table.refresh_from_db()
    assert len(PassModel.objects.get().held_out) == table.students == table.rows.count() == 59


def test_a_deleted_course_loses_them_too(course, teacher, student, administrator, client):
    give_marks(course, [student.learner], [3.0])
    refreshed(course)
    delete_course(teacher, course)
    erase(client, administrator, student)
    assert (ClassPortrait.objects.count(), ImportedRow.objects.count(), course.enrolments.count()) == (0, 0, 0)
