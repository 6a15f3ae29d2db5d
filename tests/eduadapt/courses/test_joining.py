import pytest
from django.contrib.auth import get_user
from django.test import Client
from django.urls import reverse

from eduadapt import limits
from eduadapt.accounts.models import User
from eduadapt.courses.models import Enrolment
from eduadapt.courses.services.joining import open_code

ACCOUNT = {"name": "Pupil One", "username": "pupil", "password": "three plain words", "again": "three plain words"}


@pytest.fixture
def code(course):
    return open_code(course, None)


def test_a_groups_code_makes_an_account_in_that_group(client, course, group):
    typed = str(open_code(course, group)).lower().replace("-", " ")
    response = client.post(client.post(reverse("courses:code"), {"code": typed}).url, ACCOUNT, follow=True)
    assert "the username pupil" in response.text
    assert course.enrolments.get(learner__user=get_user(client)).group == group


def test_the_courses_code_asks_for_a_group(client, course, group, code):
    assert "required" in client.post(code.get_absolute_url(), ACCOUNT).text
    assert not User.objects.filter(username="pupil").exists()
    client.post(code.get_absolute_url(), {**ACCOUNT, "group": group.pk})
    assert course.enrolments.get().group == group


def test_opening_the_link_joins_no_one_and_joining_twice_enrols_once(client_of, course, code):
    client = client_of(User.objects.create(username="pupil"))
    client.get(code.get_absolute_url())
    assert not course.enrolments.exists()
    for _ in range(2):
        assert client.post(code.get_absolute_url()).url == course.get_absolute_url()
    assert course.enrolments.count() == 1


def test_a_code_can_be_closed_opened_and_renewed(client, teaching, course, code):
    def after(action):
        teaching.post(reverse("courses:join_codes", args=[course.pk]), {action: "", "group": ""})
        return client.get(code.get_absolute_url()).status_code

    assert [after("close"), after("open"), after("renew")] == [404, 200, 404]
    assert client.get(course.join_codes.get().get_absolute_url()).status_code == 200


def test_a_code_neither_moves_a_student_nor_undoes_a_withdrawal(client_of, course, group, student):
    link = open_code(course, course.groups.create(name="8B")).get_absolute_url()
    client_of(student).post(link)
    Enrolment.objects.update(status="withdrawn")
    assert "You were withdrawn" in client_of(student).post(link).text
    assert course.enrolments.values_list("group", "status").get() == (group.pk, "withdrawn")


def test_wrong_codes_stop_one_browser_and_not_the_class(client, code):
    for number in range(limits.MAX_CODES_PER_BROWSER):
        assert "does not work" in client.get(reverse("courses:join", args=[number])).text
    assert "Too many wrong codes" in client.get(code.get_absolute_url()).text
    assert Client().get(code.get_absolute_url()).status_code == 200


def test_dropping_cookies_does_not_allow_endless_guesses(code, monkeypatch):
    monkeypatch.setattr(limits, "MAX_CODES_PER_ADDRESS", 3)
    for number in range(3):
        Client().get(reverse("courses:welcome", args=[number]))
    assert "Too many wrong codes" in Client().get(code.get_absolute_url()).text
    assert Client(REMOTE_ADDR="10.0.0.2").get(code.get_absolute_url()).status_code == 200


def test_the_projected_link_uses_the_sites_public_address(teaching, settings, course, code):
    settings.SITE_URL = "https://learn.example.org"
    page = teaching.get(reverse("courses:join_code", args=[course.pk, code.pk])).text
    assert f"https://learn.example.org/join/{code.code}/" in page
    assert 'class="qr-code' in page or " qr-code" in page


def test_a_teacher_at_the_server_projects_its_network_address(teaching, settings, course, code):
    settings.NETWORK_HOST, settings.ALLOWED_HOSTS = "192.168.1.20", ["*"]
    page = teaching.get(reverse("courses:join_code", args=[course.pk, code.pk]), headers={"Host": "127.0.0.1:8000"})
    assert f"http://192.168.1.20:8000/join/{code.code}/" in page.text
