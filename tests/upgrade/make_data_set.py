"""Store this release's simulated data set: `make test ARGS=tests/upgrade/make_data_set.py`.

It starts from all that the route tables make, so a new feature's rows come with its routes. Run it once for each
release, and never again for one that is out.
"""

import json
import tomllib
from random import Random

from django.apps import apps
from django.contrib.admin.models import CHANGE, LogEntry
from django.contrib.auth.models import Group, Permission
from django.db import transaction
from django.test import Client
from django.utils import timezone

from benchmarks.site.contents import contents_of
from curricula.estimates import Transcript
from curricula.queries.trained import TRAIN
from curricula.queries.transcript_changes import TALLY
from curricula.services.transcripts import store_transcripts
from eduadapt.accounts.services import second_factor
from eduadapt.courses.models import Course
from eduadapt.courses.services.deleting import delete_activity
from eduadapt.jobs.running import run_waiting_jobs
from eduadapt.lti.models import Column, Grade
from eduadapt.portraits.services.predicting import PREDICT, set_forecast
from eduadapt.portraits.services.refreshing import REFRESH
from feedback.queries.learnt import TRAIN_LEARNERS, TRAIN_TOPICS
from feedback.services.learning import retrain
from feedback.services.libraries import course_library
from feedback.services.starter import add_starter
from sequences.services.rules import publish_rule
from sequences.services.units import save_unit
from tests import early_warning, findings, questionnaires, quizzes
from tests.backups.sites import inside, run
from tests.cast import enrol, make_teacher
from tests.processes import ROOT, environment
from tests.programmes import make_programme, took
from tests.reading import rate_as
from tests.routes import ROLES, all_routes, make_world
from tests.studies import make_study
from tests.upgrade import observations
from tests.upgrade.observations import CAREFUL, FOLDER, TRAINED

MOST_BYTES = 400_000


def add_trained_models(teacher):
    """The route tables train nothing but a quiz."""
    course, chance = Course.objects.create(title=TRAINED), Random(0)
    course.teachers.add(teacher)
    readers = [enrol(course, f"reader{number}") for number in range(8)]

    early_warning.give_marks(course, [each.learner for each in readers], early_warning.MARKS[:8])
    set_forecast(course, histories=[early_warning.history(course, {"mark": 1})], column="passed", **early_warning.QUICK)

    subjects = {"MA101": 1, "CS100": 1, "MA102": 2, "CS200": 2}
    transcripts = {
        str(number): Transcript([took(term, code, chance.choice("ABBC")) for code, term in subjects.items()])
        for number in range(20)
    }
    store_transcripts(make_programme(teacher, title=TRAINED), transcripts, entry_year=2020)

    library = course_library(course)
    documents = add_starter(library)
    for reader in readers:
        for document in chance.sample(documents, 8):
            rate_as(reader, document, chance.randint(1, 5))
    retrain(library)
    run_waiting_jobs(REFRESH, PREDICT, TALLY, TRAIN, TRAIN_TOPICS, TRAIN_LEARNERS)

    study = make_study(course, assigned=False)
    save_unit(study.units.first(), pictures={}, attachments={"notes.bin": chance.randbytes(500)})
    findings.simulate_class(study, "Simulated", 24, findings.by_style)
    publish_rule(study, findings.analysed(study), "evidence", ["C1", "C2"], explores=False)

    questionnaires.answer(questionnaires.make_questionnaire(course, is_anonymous=True), readers[0])
    deleted = quizzes.make_quiz(course, 2, title="Deleted")
    quizzes.sit(deleted, readers[0])
    delete_activity(teacher, deleted.activity)


def add_other_rows(world):
    """For apps and tables that no route table fills."""
    score = {"scoreGiven": 8, "scoreMaximum": 14, "activityProgress": "Completed", "gradingProgress": "FullyGraded"}
    Grade.objects.create(column=Column.objects.first(), learner=world.student.learner, score=score, state="sent")
    group = Group.objects.create(name="Office")
    group.permissions.set(Permission.objects.filter(codename="view_course"))
    world.outsider.groups.add(group)
    LogEntry.objects.log_actions(world.administrator.pk, [world.course], CHANGE)
    careful = make_teacher(CAREFUL)
    careful.emailaddress_set.create(email="careful@example.org")
    careful.socialaccount_set.create(provider="https://sign-in.example.org", uid="simulated")
    second_factor.turn_on(careful, "SIMULATEDSECRET2", 0)


def pages_of(world, routes):
    for route in routes.values():
        role = next((role for role in ("teacher", *ROLES) if role in route.allowed), None)
        if role and route.method == "get":
            yield route.path, None if role == "anonymous" else getattr(world, role).username


def test_make_the_data_set(request, db, tmp_path, capsys):
    release = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"].partition(".dev")[0]
    file, source, copy = tmp_path / f"{release}.zip", environment(tmp_path / "a"), environment(tmp_path / "b")
    run(source, "migrate")
    # In a transaction, jobs start no threads, which would reach the tests' own database.
    with inside(source), transaction.atomic():
        world = make_world(request)
        pages = dict(pages_of(world, all_routes(world)))
        add_trained_models(world.teacher)
        add_other_rows(world)
        Client().force_login(world.student)
        noted = {"predictions": observations.predictions(), "answers": observations.answers()}
        empty = [model._meta.label for model in apps.get_models() if not model._base_manager.exists()]
    run(source, "backup", file)
    noted |= {"made_at": timezone.now(), "digests": observations.digests(contents_of(source))}
    # Some pages only lead on to another, or need settings that a test has given.
    run(copy, "restore", file)
    with inside(copy):
        statuses = observations.statuses(pages)
    noted["pages"] = {path: username for path, username in pages.items() if statuses[path] == 200}
    assert max(statuses.values()) < 500
    assert file.stat().st_size < MOST_BYTES
    (FOLDER / file.name).write_bytes(file.read_bytes())
    (FOLDER / f"{release}.json").write_text(json.dumps(noted, default=str, sort_keys=True) + "\n")
    with capsys.disabled():
        print(f"\n{file.name}: {file.stat().st_size:,} bytes, {len(noted['pages'])} pages. No rows: {', '.join(empty)}")
