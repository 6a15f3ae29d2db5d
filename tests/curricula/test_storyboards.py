import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from curricula.graphs.boards import Board, Node
from curricula.graphs.conditions import Fact, Thing
from curricula.models import Storyboard, Walk
from curricula.queries.storyboard_owners import Owner, owner_finders
from curricula.queries.storyboard_traffic import Flow, Traffic
from curricula.queries.storyboards import owner_of
from curricula.services.storyboards import change
from curricula.services.walks import begin, go
from eduadapt import registry
from eduadapt.accounts.models import Learner
from eduadapt.courses.models import Course, Result
from eduadapt.courses.services.copying import copy_course
from tests.cast import enrol
from tests.html_forms import fields_of, resend
from tests.quizzes import make_quiz, sit, text_of
from tests.storyboards import graph, make_storyboard, url

BRANCHING = graph(
    "start-quiz quiz-stretch quiz-revise stretch-end revise-end",
    Node("quiz", "quiz", "Test yourself", "check-UP"),
    quiz_stretch='score("Check-up") >= 50',
    quiz_revise="otherwise",
)


def signed_in(user):
    client = Client()
    client.force_login(user)
    return client


def fresh(owner):
    return owner_of(owner.storyboard.pk)


@pytest.fixture
def quiz(course):
    return make_quiz(course, 2, assigned=False)


@pytest.fixture
def owner(course, quiz):
    return make_storyboard(course, BRANCHING)


def send(client, owner, page, **fields):
    return client.post(url("step", owner), fields_of(page) | fields, follow=True)


def walk_with(owner, quiz, user, score, *ways):
    Result.objects.create(learner=user.learner, activity=quiz.activity, score=score, out_of=10)
    walk = begin(owner, user.learner.pk)
    for way in ways:
        walk = go(owner, walk, position=len(walk.steps), way=way)
    return walk


def test_a_quiz_scene_opens_its_quiz_and_the_result_decides_the_way(owner, quiz, student, classmate):
    client = signed_in(student)
    assert client.get(quiz.activity.link).status_code == 404
    page = send(client, owner, client.get(owner.activity.link))
    assert "Open the quiz" in text_of(page)
    assert [each.learner for each in quiz.activity.assignments.all()] == [student.learner]
    assert "That way is not open" in text_of(send(client, owner, page, way="quiz_revise"))

    attempt = sit(quiz, student, knows=lambda _: False)
    assert "Back to Fractions" in text_of(client.get(attempt.get_absolute_url()))
    assert "That way is not open" in text_of(send(client, owner, page, way="quiz_stretch"))
    page = send(client, owner, page, way="quiz_revise")
    assert not owner.activity.results.exists()
    assert "You have reached the end" in text_of(send(client, owner, page, way="revise_end"))
    assert list(owner.activity.results.values_list("status", "score")) == [("done", None)]


def test_a_double_click_takes_one_step_even_round_a_loop(course, student):
    owner, client = make_storyboard(course, graph("start-a a-a a-end")), signed_in(student)
    for fields in ({}, {"way": "a_a"}):
        page = client.get(owner.activity.link)
        for _ in range(2):
            send(client, owner, page, **fields)
    walk = Walk.objects.get()
    assert go(owner, walk, position=1, way="a_a").steps == ["main/start_a", "main/a_a"]
    for _ in range(2):
        send(client, owner, page)
    assert Walk.objects.count() == 2


def test_a_walk_keeps_its_version_and_new_ones_skip_a_faulty_draft(course, student, classmate):
    owner = make_storyboard(course, graph("start-old old-end"))
    walk = begin(owner, student.learner.pk)
    change(owner, lambda _: Board((graph("start-new new-end"),)))
    change(owner, lambda _: Board((graph("start-broken"),)))
    assert fresh(owner).activity.obstacle
    assert begin(owner, classmate.learner.pk).place == "main/new"
    assert go(owner, walk, position=1, way="old_end").finished_at


def test_a_teacher_picks_a_condition_and_it_outlasts_a_renaming(owner, quiz, teacher):
    client, address = signed_in(teacher), url("edge", owner, "main", "quiz_stretch")
    assert fields_of(client.get(address))["value"] == ["50"]
    assert "It compares with “Top”" in text_of(resend(client, address, test="band >=", value="Top"))
    assert "It names “Exam”" in text_of(resend(client, address, written='done("Exam")'))
    resend(client, address, test="score <", value="62,5", written="visits < 3 or done('check-up')")
    quiz.activity.title = "<b>Mock</b>"
    quiz.activity.save()
    page = text_of(client.get(owner.activity.link))
    assert "if scored under 62,5% in &lt;b&gt;Mock&lt;/b&gt; and (been here under 3 times or finished" in page
    before = fresh(owner).board
    resend(client, address)
    assert fresh(owner).board == before


def test_a_double_click_adds_one_scene_and_going_back_adds_another(course, teacher):
    owner, client = make_storyboard(course), signed_in(teacher)
    address = url("new_node", owner, "main") + "?kind=activity"
    page = client.get(address)
    drawn = client.post(address, fields_of(page) | {"title": "Unsaved"}, headers={"HX-Request": "true"})
    assert "Unsaved" in text_of(drawn)
    for title in ("Talk", "Talk", "Draw"):
        resend(client, address, page, title=title, attributes="Equipment: pens")
    assert [node.title for node in fresh(owner).board.nodes if node.attributes] == ["Talk", "Draw"]
    assert fresh(owner).problems == []


def test_an_exported_file_is_previewed_and_imported_in_another_course(owner, teacher, outsider):
    exported = signed_in(teacher).get(url("export", owner)).content
    assert json.loads(exported)["graphs"][0]["nodes"][1]["refers_to"] == "Check-up"
    elsewhere = Course.objects.get(teachers=outsider)
    other, client = make_storyboard(elsewhere), signed_in(outsider)
    refused = client.post(url("import", other), {"file": SimpleUploadedFile("a.json", exported[:-9])})
    assert "Nothing was imported. This is not JSON" in text_of(refused)
    preview = client.post(url("import", other), {"file": SimpleUploadedFile("a.json", b"\xef\xbb\xbf" + exported)})
    assert "names “Check-up”, which is not among" in text_of(preview)
    assert "read" in fresh(other).board.graphs[0].node
    resend(client, url("import", other), preview)
    make_quiz(elsewhere, 1)
    assert fresh(other).problems == []
    assert client.get(url("export", other)).content == exported


def test_traffic_counts_students_and_their_success_in_a_fixed_number_of_queries(owner, quiz, course, teacher):
    client, counts = signed_in(teacher), []
    walk_with(owner, quiz, enrol(course, "low"), 2, "quiz_revise")
    for score in (10, 9, 5):
        walk_with(owner, quiz, enrol(course, f"s{score}"), score, "quiz_stretch", "stretch_end")
        with CaptureQueriesContext(connection) as queries:
            page = text_of(client.get(url("traffic", owner)))
        counts.append(len(queries))
    assert len(set(counts)) == 1
    assert "Test yourself → Revise if no other way&#x27;s condition is met 1 0 finished 20% (1)" in page
    assert "Now at Revise: 1" in page
    traffic = Traffic(fresh(owner))
    assert traffic.along(BRANCHING, BRANCHING.edge["quiz_stretch"]) == Flow(3, 3, 3, "80%")
    assert traffic.along(BRANCHING, BRANCHING.edge["quiz_revise"]) == Flow(1, 0, 1, "20%")
    assert "Low,1,no,2,Revise" in client.get(url("paths", owner)).content.decode()
    assert "cannot be deleted" in text_of(client.post(url("delete", owner), follow=True))


def test_a_copy_of_the_course_has_the_storyboard_with_its_own_quiz_and_no_walks(owner, quiz, course, teacher, student):
    begin(owner, student.learner.pk)
    copy = copy_course(teacher, course, Course(title="Next year"))
    twin = owner_of(copy.activities.get(kind="storyboard").pk)
    assert twin.problems == []
    assert twin.things[twin.board.graphs[0].node["quiz"].refers_to].link == copy.activities.get(kind="quiz").link
    assert Walk.objects.count() == 1


def test_merging_learners_moves_their_walks(owner, course, student, classmate):
    begin(owner, classmate.learner.pk)
    for merge in registry.learner_mergers:
        merge(course.pk, classmate.learner.pk, student.learner.pk)
    assert Walk.objects.get().learner == student.learner


class Degree(Owner):
    """An owner that is not a course."""

    def is_author(self, user):
        return user.is_teacher

    def walker(self, user):
        return user.learner.pk

    def learners(self):
        return Learner.objects.all()

    def read_things(self):
        return {"M1": Thing("Calculus", "subject", levels={"C": 2, "B": 3})}

    def facts(self, learner_id):
        return {"M1": Fact(True, level=2)}

    def successes(self):
        return {}

    def success_of(self, key):
        return {}

    def read_generated(self):
        return Board((graph("start-a a-end", Node("a", "subject", "Calculus", "M1")),))


def test_another_owners_generated_storyboard_is_refined_and_walked(request, teacher, student):
    owner_finders.append(lambda storyboard: Degree(storyboard, "Degree", ("Home", "/")))
    request.addfinalizer(owner_finders.pop)
    owner, adviser = owner_of(Storyboard.objects.create().pk), signed_in(teacher)
    resend(adviser, url("node", owner, "main", "a"), text="Take it early", title="Ignored")
    resend(adviser, url("edge", owner, "main", "a_end"), test="grade >=", about="M1", value="b")
    adviser.post(url("node", owner, "main", "a"), {"delete": ""})
    client = signed_in(student)
    page = text_of(send(client, owner, client.get(owner.storyboard.get_absolute_url())))
    assert "Calculus Take it early No way on is open" in page
    assert "if grade at least b in Calculus" in page
