import time
from datetime import timedelta
from uuid import uuid4

import jwt
import pytest
from django.test import Client
from django.urls import reverse
from lti_tool.models import LtiRegistration, LtiUser

from eduadapt.accounts import forms
from eduadapt.accounts.models import User
from eduadapt.accounts.services import codes
from eduadapt.courses.models import Enrolment
from eduadapt.courses.queries.resets import may_reset
from eduadapt.courses.services.deleting import delete_course
from eduadapt.lti import answers
from eduadapt.lti.claims import GRADES, LTI, Message, Role, role_of
from eduadapt.lti.models import CourseLink
from tests.cast import enrol
from tests.lti import IN_A_WINDOW, deliver, launch, send, signed_answer, words
from tests.lti_platform import ASSISTANT, CLIENT, INSTRUCTOR, MEMBERSHIP, STUDENT, rsa_key

INSTITUTION = "http://purl.imsglobal.org/vocab/lis/v2/institution/person"


def who(page):
    return page.wsgi_request.user


@pytest.mark.parametrize(
    ("roles", "role"),
    [
        (["Learner"], Role.STUDENT),
        ([*STUDENT, f"{INSTITUTION}#Instructor", f"{INSTITUTION}#Administrator"], Role.STUDENT),
        ([f"{MEMBERSHIP}/Learner#Instructor"], Role.STUDENT),
        ([*STUDENT, "Instructor"], Role.INSTRUCTOR),
        (ASSISTANT, Role.ASSISTANT),
        ([f"{MEMBERSHIP}#Mentor", f"{MEMBERSHIP}#ContentDeveloper", f"{MEMBERSHIP}#Administrator"], Role.NONE),
        ([], Role.NONE),
    ],
)
def test_only_roles_in_the_course_count(roles, role):
    assert role_of(roles) == role


def test_no_service_is_used_beyond_the_scopes_that_the_launch_grants():
    grades = {"lineitems": "all", "lineitem": "one", "scope": ["https://purl.imsglobal.org/spec/lti-ags/scope/score"]}
    message = Message({GRADES: grades})
    assert (message.columns_url, message.column_url) == ("", "one")


def test_each_role_gets_its_place_and_no_more(platform, link):
    platform.add("sam")
    platform.add("ada", [*ASSISTANT, f"{INSTITUTION}#Administrator"])
    platform.add("parent", [f"{MEMBERSHIP}#Mentor"])
    student, assistant = who(launch(platform, "sam")), who(send(launch(platform, "ada"), new=""))
    assert link.course.title == "Maths"
    assert link.course.enrolments.get().learner.user == student
    assert {each.name: each.is_teacher for each in link.course.teachers.all()} == {"Tess": True, "Ada": False}
    assert not may_reset(assistant, student.pk)
    assert "Only this course's students" in words(launch(platform, "parent"))
    assert "Only teachers can add work" in words(launch(platform, "sam", "choose"))
    assert list(User.objects.values_list("is_staff", "is_superuser")) == [(False, False)] * 3

    platform.add("ada", STUDENT)
    assert "Settings" not in words(launch(platform, "ada"))
    assert link.course.enrolments.filter(learner__user=assistant, status=Enrolment.Status.ACTIVE).exists()


def test_nobody_but_an_instructor_sets_a_course_up(platform):
    for name, roles in (("sam", STUDENT), ("ada", ASSISTANT)):
        platform.add(name, roles)
        assert "not ready yet" in words(launch(platform, name))
    assert not User.objects.exists()


def test_neither_an_address_nor_an_open_session_gives_a_local_account(platform, link, client):
    local = enrol(link.course, "sam")
    User.objects.filter(pk=local.pk).update(email="sam@example.org")
    client.force_login(local)
    platform.add("sam", email="sam@example.org")
    arrived = who(launch(platform, "sam", browser=client))
    assert (arrived != local, arrived.email, arrived.has_usable_password()) == (True, "", False)
    assert who(launch(platform, "sam")) == arrived


def test_a_teacher_connects_their_account_by_signing_in_and_links_their_course(platform, teacher, course, client):
    teacher.set_password("three plain words")
    teacher.save()
    client.force_login(teacher)
    platform.add("tess", INSTRUCTOR)
    page = launch(platform, "tess", browser=client)
    Client().force_login(teacher)  # elsewhere, which says nothing of who is at this screen
    page = send(page, connect="")
    assert not LtiUser.objects.exists()

    sign_in = send(page, sign_in="").redirect_chain[-1][0]
    page = client.post(sign_in, {"login": "teacher", "password": "three plain words"}, follow=True)
    page = send(page, connect="")
    assert "Select a valid choice" in words(send(page, course=f"use:{uuid4()}", time_zone="UTC"))
    assert "Algebra" in words(send(page, course=f"use:{course.pk}", time_zone="UTC"))
    assert who(launch(platform, "tess")) == teacher

    User.objects.update(is_superuser=True)
    page = launch(platform, "tess")
    assert ("cannot open an administrator's account" in words(page), who(page).is_anonymous) == (True, True)


def test_a_connection_shows_and_ends_with_a_sign_in_code_unless_the_platform_made_the_account(
    platform, link, teacher, administrator
):
    platform.add("thief", INSTRUCTOR)
    page = launch(platform, "thief")
    page.client.force_login(teacher)
    send(page, connect="")
    assert "Campus" in words(page.client.get(reverse("accounts:account")))
    codes.issue_codes(administrator, [teacher, link.linked_by])
    for code in codes.unused_codes():
        codes.use_code(code, "three plain words")
    assert who(launch(platform, "thief")).is_anonymous
    assert who(launch(platform, "tess")) == link.linked_by


def test_an_account_with_no_password_takes_one_only_just_after_signing_in(link, client, monkeypatch):
    chosen = dict.fromkeys(["password", "again"], "three plain words")
    for recent, is_taken in ((timedelta(0), False), (forms.SIGN_IN_IS_RECENT, True)):
        monkeypatch.setattr(forms, "SIGN_IN_IS_RECENT", recent)
        client.post(reverse("accounts:password"), chosen)
        assert User.objects.get().has_usable_password() == is_taken


def test_an_administrator_s_account_cannot_be_connected(platform, administrator):
    platform.add("tess", INSTRUCTOR)
    page = launch(platform, "tess")
    page.client.force_login(administrator)
    assert "cannot open an administrator's account" in words(send(page, connect=""))
    assert not LtiUser.objects.exists()


def test_bad_launches_are_refused_and_make_no_account(platform, link, monkeypatch):
    platform.add("sam")

    def refusal(key="platform", algorithm="RS256", **changes):
        browser = Client()
        answer = signed_answer(platform, browser, "sam")
        claims = jwt.decode(answer["id_token"], options={"verify_signature": False}) | changes
        claims = {name: value for name, value in claims.items() if value is not None}
        headers = {"kid": platform.get_registration().get_kid()}
        token = jwt.encode(claims, key and rsa_key(key).get_op_key("sign"), algorithm, headers)
        page = deliver(browser, answer | {"id_token": token})
        assert page.status_code == 403
        return words(page)

    assert "has expired" in refusal(exp=time.time() - 120)
    assert "not signed by the platform" in refusal(key="tool")
    assert "not signed by the platform" in refusal(key=None, algorithm="none")
    strange = [{"aud": "other"}, {"aud": [CLIENT, "other"]}, {"azp": "other"}, {"iss": "other"}, {"nonce": "other"}]
    for changes in (*strange, {"exp": None}):
        assert "not signed by the platform" in refusal(**changes)
    assert "incomplete" in refusal(sub=None)
    assert "incomplete" in refusal(**{f"{LTI}version": "1.1"})
    assert "deployment ID is 8:second" in refusal(**{f"{LTI}deployment_id": "8:second"})
    assert "inside a course" in refusal(**{f"{LTI}context": None})
    monkeypatch.setattr(answers, "STATE_LASTS", timedelta(seconds=-1))
    assert "has expired" in refusal()
    assert not User.objects.filter(name="Sam").exists()


def test_a_launch_works_once_and_only_in_the_browser_that_asked(platform, link):
    platform.add("sam")
    browser = Client()
    assert deliver(Client(), signed_answer(platform, browser, "sam")).status_code == 403
    answer = signed_answer(platform, browser, "sam")
    cookies = browser.cookies.copy()
    assert who(deliver(browser, answer)).name == "Sam"
    again = Client()
    again.cookies.update(cookies)
    assert "used already" in words(deliver(again, answer))


def test_a_platform_whose_clock_is_a_little_ahead_or_that_names_no_client_is_let_in(platform, link):
    platform.add("sam")
    platform.token_seconds, platform.claims = None, {"iat": time.time() + 30, "exp": time.time() + 90}
    browser, address = Client(), platform.login_url("sam", "course").replace("client_id", "other")
    assert who(deliver(browser, signed_answer(platform, browser, "sam", address=address))).name == "Sam"
    LtiRegistration.objects.update(is_active=False)
    assert "not connected" in words(browser.get(address, headers=IN_A_WINDOW))


def test_only_the_page_that_offers_a_new_window_may_be_framed(platform, link, client):
    page = Client().get(platform.login_url("tess", "course"), headers={"Sec-Fetch-Dest": "iframe"})
    assert ("Open in a new window" in words(page), page.has_header("X-Frame-Options")) == (True, False)
    assert "frame-ancestors *" in page["Content-Security-Policy"]
    assert not page.cookies
    landed = launch(platform, "tess")
    assert "frame-ancestors 'none'" in landed["Content-Security-Policy"]
    assert {each["samesite"] for each in landed.client.cookies.values()} == {"Lax"}


def test_a_deleted_or_unlinked_course_is_set_up_again(platform, link, client):
    platform.add("sam")
    launch(platform, "sam")
    delete_course(link.linked_by, link.course)
    assert "not ready yet" in words(launch(platform, "sam"))
    send(launch(platform, "tess"), time_zone="UTC")
    assert launch(platform, "sam").status_code == 200
    link = CourseLink.objects.get()
    client.post(reverse("lti:change_link", args=[link.pk]), {"unlink": ""})
    assert "Set up Maths" in words(launch(platform, "tess"))
    assert link.course.enrolments.get().status == Enrolment.Status.ACTIVE
