import json
from datetime import timedelta

import pytest
from django.apps import apps
from django.contrib import admin
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import F
from django.test import Client, RequestFactory
from django.urls import resolve, reverse
from django.utils import timezone

from assessment.models import Attempt, Question, Quiz
from assessment.queries.pilot import evidence_for
from assessment.queries.sheets import sheet_of
from assessment.services.deadlines import CLOSE, close_overdue
from assessment.services.learning import relearn
from assessment.services.media import store_media
from assessment.services.questions import delete_questions
from eduadapt.accounts.models import AuditEntry, Learner
from eduadapt.courses.models import Activity, Course, Result
from eduadapt.courses.queries.deleted import KEPT_FOR, PURGE
from eduadapt.courses.queries.owners import paths_to
from eduadapt.courses.queries.resets import may_reset
from eduadapt.courses.services.copying import copy_course
from eduadapt.courses.services.deleting import delete_activity, delete_course, restore
from eduadapt.courses.services.students import merge
from eduadapt.jobs.models import Job
from eduadapt.jobs.running import run_waiting_jobs
from eduadapt.jobs.services import request_job
from eduadapt.portraits.queries.forecasts import forecast_of
from eduadapt.portraits.services.predicting import set_forecast
from sequences.models import ImportedScore, Reply, Study
from sequences.services.studies import create_study
from tests.quizzes import make_quiz, sit, start, text_of, upload, url
from tests.routes import ROLES, SIGNED_IN, all_routes, make_world

# What a deletion or a visit is meant to write, and a cache of past portraits.
BOOKKEEPING = {"accounts.AuditEntry", "accounts.User", "jobs.Job", "sessions.Session", "portraits.PastPortrait"}
MEANT_TO_SHOW = ("courses:deleted", "accounts:audit", "personal:")


@pytest.fixture
def quiz(course, student):
    quiz = make_quiz(course, 2)
    sit(quiz, student)
    return quiz


@pytest.fixture
def teaching(client, teacher):
    client.force_login(teacher)
    return client


def every_row():
    tables = {}
    for model in apps.get_models(include_auto_created=True):
        if model._meta.label not in BOOKKEEPING:
            names = [each.attname for each in model._meta.fields if not (model._meta.auto_created and each.primary_key)]
            rows = model._base_manager.values_list(*names)
            tables[model._meta.label] = sorted(json.dumps(row, default=str) for row in rows)
    return tables


def ids_under(root, record):
    found = (model._base_manager.filter(**{path: record.pk}) for model, path in paths_to(root).items())
    return {str(pk) for rows in found for pk in rows.values_list("pk", flat=True) if not isinstance(pk, int)}


def visit(client, route):
    with transaction.atomic():
        response = getattr(client, route.method)(route.path)
        transaction.set_rollback(True)
    return response


def purge(*, after):
    Course.with_deleted.update(deleted_at=F("deleted_at") - after)
    request_job(PURGE, "")
    run_waiting_jobs(PURGE)


def test_what_is_deleted_is_gone_from_every_route_and_comes_back_whole(request, db):
    world = make_world(request)
    routes = {name: route for name, route in all_routes(world).items() if not name.startswith(MEANT_TO_SHOW)}
    clients = {role: Client() for role in ROLES}
    for role in SIGNED_IN:
        clients[role].force_login(getattr(world, role))
    # Those whom a route refuses anyway have a test of their own.
    visits = [(name, route, role) for name, route in routes.items() for role in clients if role in route.allowed]
    Study.objects.filter(pretest=world.activity).update(pretest=None)
    Study.objects.filter(posttest=world.activity).update(posttest=None)
    before = every_row()

    def traces(ids, title, *, elsewhere):
        found = []
        for name, route, role in visits:
            if any(each in route.path for each in ids):
                if visit(clients[role], route).status_code != 404:
                    found.append((name, role, "opens"))
            elif route.method == "get" and role in ("student", "teacher") and elsewhere(route):
                page = visit(clients[role], route).getvalue().decode(errors="replace")
                if title in page or any(each in page for each in ids):
                    found.append((name, role, "shows"))
        return found

    def has_no_id(route):
        return not resolve(route.path.partition("?")[0]).kwargs

    in_course = ids_under(Course, world.course)

    def may_list_work(route):
        is_near = has_no_id(route) or any(each in route.path for each in in_course)
        return is_near and resolve(route.path.partition("?")[0]).namespace != "feedback"

    Activity.objects.filter(pk=world.quiz.pk).update(title="Doomed quiz")
    holder = delete_activity(world.teacher, world.activity)
    ids = ids_under(Activity, world.activity)
    assert traces(ids, "Doomed quiz", elsewhere=may_list_work) == []
    restore(world.teacher, holder)
    Activity.objects.filter(pk=world.quiz.pk).update(title=world.activity.title)
    assert every_row() == before

    ids = in_course | set(world.course.join_codes.values_list("code", flat=True))
    assert ("home", "student", "shows") in traces([], "Algebra", elsewhere=lambda route: route.path == "/")
    delete_course(world.teacher, world.course)
    assert traces(ids, "Algebra", elsewhere=has_no_id) == []
    restore(world.teacher, world.course)
    assert every_row() == before

    delete_activity(world.teacher, world.activity)
    delete_course(world.teacher, world.course)
    purge(after=KEPT_FOR)
    assert not Course.with_deleted.exclude(deleted_at=None).exists()
    assert not Attempt.objects.filter(quiz=world.quiz.pk).exists()


def test_a_teacher_is_offered_undo_at_once_and_later_under_recently_deleted(teaching, course, quiz, outsider):
    page = teaching.post(url("delete_quiz", quiz), follow=True)
    undo = reverse("courses:restore", args=[Activity.objects.get().course_id])
    assert f'action="{undo}"' in page.text
    assert "Recently deleted" in text_of(teaching.get(reverse("home")))
    assert "Check-up From Algebra" in text_of(teaching.get(reverse("courses:deleted")))
    teaching.post(reverse("courses:delete", args=[course.pk]))
    assert teaching.post(undo).status_code == 404
    teaching.post(reverse("courses:restore", args=[course.pk]))
    assert "“Check-up” is back" in text_of(teaching.post(undo, follow=True))
    assert list(course.activities.all()) == [quiz.activity]
    logged = AuditEntry.objects.filter(course_id=course.pk, actor_name="teacher").values_list("action", flat=True)
    assert list(logged) == ["restored", "restored", "deleted", "deleted"]


def test_only_after_30_days_is_a_course_removed_with_its_own_files_and_past_students(teacher, course, quiz, outsider):
    store_media(course, {"own.png": b"1", "shared.png": b"2"})
    store_media(outsider.courses_taught.get(), {"shared.png": b"2"})
    upload(quiz, "student,Q1,Q2\npast,1,0")
    delete_course(teacher, course)
    purge(after=KEPT_FOR - timedelta(hours=1))
    assert (Attempt.objects.count(), default_storage.exists("questions/own.png")) == (2, True)
    purge(after=timedelta(hours=1))
    assert [each.title for each in Course.with_deleted.all()] == ["History"]
    assert [default_storage.exists(f"questions/{name}.png") for name in ("own", "shared")] == [False, True]
    assert [each.name for each in Learner.objects.all()] == ["Student"]
    assert AuditEntry.objects.first().action == "purged"


def test_jobs_and_deadlines_stand_still_until_a_quiz_is_restored(teacher, quiz, classmate):
    attempt = start(quiz, classmate)
    Quiz.objects.update(closes_at=timezone.now() - timedelta(hours=1))
    Attempt.objects.filter(pk=attempt.pk).update(deadline_at=timezone.now() - timedelta(hours=1))
    relearn(quiz)
    holder = delete_activity(teacher, quiz.activity)
    close_overdue()
    run_waiting_jobs("assessment.learn")
    assert Attempt.objects.get(pk=attempt.pk).is_live
    assert Job.objects.get(subject=str(quiz.pk)).state == "held"
    restore(teacher, holder)
    run_waiting_jobs(CLOSE)
    assert Job.objects.get(subject=str(quiz.pk)).state == "waiting"
    assert Result.objects.filter(learner=classmate.learner).exists()


def test_a_later_term_neither_copies_nor_learns_from_what_is_deleted(teacher, course, quiz):
    later = copy_course(teacher, course, Course(title="Next"))
    set_forecast(course, quiz=quiz.activity, band="Pass")
    forecast = set_forecast(later, column="Passed", past_courses=[course])
    sheet = sheet_of(Quiz.objects.get(activity__course=later).version_id)
    holder = delete_activity(teacher, quiz.activity)
    assert (evidence_for(sheet).students, forecast_of(course)) == (0, None)
    assert not copy_course(teacher, course, Course(title="Third")).activities.exists()
    restore(teacher, holder)
    assert (evidence_for(sheet).students, forecast_of(course).quiz) == (1, quiz.activity)
    delete_course(teacher, course)
    assert (evidence_for(sheet).students, forecast.past_courses.count()) == (0, 0)


def test_a_deleted_quiz_keeps_its_questions_and_follows_a_merge(teacher, course, quiz, student, classmate):
    holder = delete_activity(teacher, quiz.activity)
    assert may_reset(teacher, student.pk)
    assert delete_questions(course, list(Question.objects.all())) == 0
    merge(teacher, duplicate=student.learner.enrolments.get(), keep=classmate.learner.enrolments.get())
    assert not course.activities.exists()
    restore(teacher, holder)
    assert {each.learner for each in (*Attempt.objects.all(), *Result.objects.all())} == {classmate.learner}


def test_a_study_keeps_its_test_and_its_imported_scores(teaching, course, quiz, student):
    study = create_study(course, title="Order")
    Study.objects.update(pretest=quiz.activity)
    ImportedScore.objects.create(study=study, learner=student.learner, stage="pretest", percent=50)
    assert "The study “Order” uses" in text_of(teaching.post(url("delete_quiz", quiz), follow=True))
    teaching.post(reverse("sequences:delete_study", args=[study.pk]))
    assert course.activities.count() == 2


def test_nothing_that_django_admin_deletes_for_good_takes_results_with_it(administrator):
    for model, page in admin.site._registry.items():
        request = RequestFactory().get("/")
        address = reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_changelist")
        request.user, request.resolver_match = administrator, resolve(address)
        if page.has_delete_permission(request) and model is not Course:
            assert not {Result, Attempt, Reply, ImportedScore} & paths_to(model).keys(), model
