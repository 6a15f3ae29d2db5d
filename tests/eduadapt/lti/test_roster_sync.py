from datetime import date

import pytest
from django.core.exceptions import ValidationError
from django.urls import reverse
from django.utils import timezone
from lti_tool.models import LtiMembership, LtiRegistration, LtiUser

from eduadapt.accounts.personal.erasing import erase
from eduadapt.accounts.personal.people import Person
from eduadapt.courses.services import students
from eduadapt.courses.services.deleting import delete_course
from eduadapt.jobs.models import Job
from eduadapt.jobs.services import request_job
from eduadapt.lti.models import CourseLink, Launch
from eduadapt.lti.services.links import NIGHTLY, SYNC
from eduadapt.lti.tasks import rosters
from tests.cast import enrol
from tests.lti import launch, open_course, run_once, send, words
from tests.lti_platform import ASSISTANT, MEMBERSHIP


def sync(client, link):
    client.post(reverse("lti:change_link", args=[link.pk]))
    run_once(SYNC)
    return dict(link.course.enrolments.values_list("learner__name", "status"))


def test_every_page_is_read_and_leavers_are_withdrawn_until_they_return(platform, link, client):
    enrol(link.course, "local")
    for name in ("ana", "ben", "cy", "di"):
        platform.add(name, ["Learner"])
    platform.add("parent", [f"{MEMBERSHIP}#Mentor"])
    everyone = dict.fromkeys(["Local", "Ana", "Ben", "Cy", "Di"], "active")
    assert sync(client, link) == everyone
    assert launch(platform, "ana").wsgi_request.user.learner.enrolments.get().course == link.course

    del platform.people["ana"]
    platform.add("ben", status="Inactive")
    students.withdraw(link.linked_by, link.course, [link.course.enrolments.get(learner__name="Cy")])
    assert sync(client, link) == everyone | dict.fromkeys(["Ana", "Ben", "Cy"], "withdrawn")
    assert "removed from this course" in words(launch(platform, "cy"))
    platform.add("ana")
    platform.add("ben")
    assert sync(client, link) == everyone | {"Cy": "withdrawn"}


def test_a_list_that_breaks_off_or_is_empty_withdraws_nobody(platform, link, client):
    for name in ("ana", "ben", "cy"):
        platform.add(name)
    before = sync(client, link)
    for answer, told in (
        ((500, {}), "out of order"),
        ((200, "<p>Maintenance"), "could not be read"),
        ((200, {"members": [{}]}), "could not be read"),
    ):
        platform.trouble = lambda path, body, answer=answer: "Bookmark" in path and answer
        assert sync(client, link) == before
        link.refresh_from_db()
        assert told in link.roster_problem
    platform.people.clear()
    assert sync(client, link) == before
    assert "roster could not be read" in words(client.get("/"))
    assert "lists nobody" in words(client.get(reverse("lti:course", args=[link.course_id])))


def test_a_failed_read_is_tried_again_unless_it_was_refused(platform, link, client):
    for status, waits in ((503, [1]), (503, [60]), (404, [])):
        platform.trouble = lambda path, body, status=status: "members" in path and (status, {})
        run_once(SYNC)
        waiting = Job.objects.filter(kind=SYNC, state=Job.State.WAITING)
        assert [round((job.start_at - timezone.now()).total_seconds() / 60) for job in waiting] == waits
        page = words(client.get(reverse("lti:course", args=[link.course_id])))
        assert ("could not be read" in page, "Waiting to start" in page) == (True, False)


def test_nobody_is_enrolled_in_a_course_that_was_deleted_while_its_roster_came(platform, link, client, monkeypatch):
    platform.add("sam")
    fetch = rosters._fetch
    monkeypatch.setattr(rosters, "_fetch", lambda link: delete_course(link.linked_by, link.course) or fetch(link))
    assert sync(client, link) == {}


def test_a_teacher_who_has_left_or_become_a_student_loses_the_course_unless_they_linked_it(platform, link, client):
    for name in ("ada", "eve"):
        platform.add(name, ASSISTANT)
        send(launch(platform, name), new="")
    platform.add("ada", ["Learner"])
    assert (sync(client, link), link.course.teachers.count()) == ({"Ada": "active"}, 2)
    # Moodle lists its non-editing teachers as learners.
    LtiRegistration.objects.update(auth_url=f"{platform.url}/mod/lti/auth.php")
    platform.add("eve", ["Learner"])
    assert (sync(client, link), link.course.teachers.count()) == ({"Ada": "active"}, 2)
    platform.people = {}
    platform.add("sam")
    sync(client, link)
    assert list(link.course.teachers.all()) == [link.linked_by]


def test_a_student_who_changes_section_stays(platform, link, client):
    platform.add("sam")
    sync(client, link)
    platform.course = "evening"
    send(launch(platform, "tess"), course=f"use:{link.course_id}", time_zone="UTC")
    run_once(SYNC)
    del platform.people["sam"]
    assert sync(client, link) == {"Sam": "active"}
    evening = CourseLink.objects.exclude(pk=link.pk).get()
    assert sync(client, evening) == {"Sam": "withdrawn"}

    # An installation that is switched off says nothing more of who has left, so it holds nobody.
    platform.add("sam")
    assert sync(client, link) == sync(client, evening) == {"Sam": "active"}
    link.context.deployment = link.platform.deployments.create(deployment_id="old", is_active=False)
    link.context.save()
    del platform.people["sam"]
    assert sync(client, evening) == {"Sam": "withdrawn"}


def test_the_night_reads_the_rosters_of_courses_in_use(platform):
    link = open_course(platform)[0]
    run_once(SYNC)
    platform.add("sam")
    for used_on, size in ((date(2020, 1, 1), 0), (link.used_on, 1)):
        CourseLink.objects.update(used_on=used_on)
        request_job(NIGHTLY, "")
        run_once(NIGHTLY)
        run_once(SYNC)
        assert link.course.enrolments.count() == size


def test_a_merge_must_keep_the_platform_s_student(platform, link):
    platform.add("sam")
    launch(platform, "sam")
    theirs, local = link.course.enrolments.get(), enrol(link.course, "samuel").learner.enrolments.get()
    with pytest.raises(ValidationError, match="Keep that one"):
        students.merge(link.linked_by, duplicate=theirs, keep=local)
    students.merge(link.linked_by, duplicate=local, keep=theirs)
    assert link.course.enrolments.get() == theirs


def test_erasure_takes_the_platform_s_id_too(platform, link, administrator):
    platform.add("sam")
    user = launch(platform, "sam").wsgi_request.user
    Launch.objects.filter(sub="sam").update(user=None)
    erase(administrator, Person(user._wrapped, user.learner))
    assert {*Launch.objects.values_list("sub", flat=True), *LtiUser.objects.values_list("sub", flat=True)} == {"tess"}
    assert LtiMembership.objects.count() == 1
