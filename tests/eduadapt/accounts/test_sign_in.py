from datetime import timedelta

import pytest
from django.contrib.auth import get_user
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from eduadapt import limits
from eduadapt.accounts.models import AuditEntry, FailedTry, User
from eduadapt.accounts.services import links, throttle

PASSWORD = "three plain words"
NEW_ACCOUNT = {"name": "Pupil One", "username": "Pupil", "password": PASSWORD, "again": PASSWORD}


@pytest.fixture
def user(db):
    return User.objects.create_user("Pupil", password=PASSWORD)


def signs_in(username, password=PASSWORD, address="10.0.0.1"):
    client = Client(REMOTE_ADDR=address)
    client.post(reverse("account_login"), {"login": username, "password": password})
    return get_user(client).is_authenticated


def fail(username, times, address="10.0.0.1"):
    for _ in range(times):
        throttle.note_wrong_password(username, address)


@pytest.mark.parametrize("typed", ["pupil", "PUPIL", " Pupil "])
def test_usernames_forgive_case_and_spaces(user, typed):
    assert signs_in(typed)


def test_a_username_may_look_like_an_address(db):
    User.objects.create_user("pupil@example.org", password=PASSWORD)
    assert signs_in("Pupil@Example.org")


def test_passwords_are_hashed_with_argon2id_at_a_classroom_cost(user):
    assert user.password.startswith("argon2$argon2id$v=19$m=7168,t=5,p=1$")


def test_a_session_ends_with_the_browser_unless_asked_to_stay(client, user):
    client.post(reverse("account_login"), {"login": "pupil", "password": PASSWORD})
    assert client.session.get_expire_at_browser_close()
    client.post(reverse("account_logout"))
    assert not get_user(client).is_authenticated
    client.post(reverse("account_login"), {"login": "pupil", "password": PASSWORD, "remember": "on"})
    assert not client.session.get_expire_at_browser_close()


def test_a_switched_off_account_is_told_so(client, user):
    User.objects.update(is_active=False)
    response = client.post(reverse("account_login"), {"login": "pupil", "password": PASSWORD}, follow=True)
    assert "switched off" in response.text
    assert not get_user(client).is_authenticated


def test_guessing_stops_even_the_right_password_for_ten_minutes(user):
    for _ in range(limits.MAX_PASSWORDS_PER_ADDRESS):
        assert not signs_in("PUPIL", "a wrong guess")
    assert not signs_in("pupil")
    assert signs_in("pupil", address="10.0.0.2")
    FailedTry.objects.update(at=timezone.now() - timedelta(minutes=11))
    assert signs_in("pupil")


def test_a_class_behind_one_address_is_not_locked_out_by_its_classmates(user):
    for number in range(limits.NOISY_ADDRESS_PASSWORDS):
        fail(f"classmate{number}", 1)
    fail("pupil", 2)
    assert signs_in("pupil")


def test_an_address_that_tries_many_accounts_gets_fewer_guesses_at_each(user):
    fail("pupil", limits.MAX_PASSWORDS_PER_NOISY_ADDRESS)
    assert signs_in("pupil")
    fail("someone", limits.NOISY_ADDRESS_PASSWORDS)
    assert not signs_in("pupil")


def test_guesses_from_many_addresses_add_up(user):
    for number in range(limits.MAX_PASSWORDS_FROM_ANYWHERE):
        fail("pupil", 1, f"10.1.0.{number}")
    assert not signs_in("pupil")


def test_django_admin_has_no_sign_in_form_of_its_own(client, db):
    User.objects.create_superuser("root", password=PASSWORD)
    response = client.post("/admin/login/?next=/admin/courses/", {"username": "root", "password": PASSWORD})
    assert response.url == reverse("account_login") + "?next=/admin/courses/"
    assert not get_user(client).is_authenticated


def test_the_first_administrators_link_works_once(client, db):
    path = links.first_administrator_path()
    assert client.get(path[:-3] + "zz/").status_code == 404
    client.post(path, NEW_ACCOUNT)
    user = get_user(client)
    assert (user.username, user.is_superuser, user.is_staff, user.is_teacher) == ("pupil", True, True, True)
    assert links.first_administrator_path() is None
    assert Client().post(path, {**NEW_ACCOUNT, "username": "second"}).status_code == 404


def test_demo_links_work_again_and_again_but_only_in_the_demo(client, settings, user):
    path = links.demo_sign_in_path(user)
    assert client.get(path).status_code == 404
    settings.IS_DEMO = True
    for each in (client, Client()):
        each.get(path)
        assert get_user(each) == user


def test_registration_is_shut_until_the_administrator_opens_it(client, administrator):
    visitor = Client()
    assert visitor.post(reverse("account_signup"), NEW_ACCOUNT).status_code == 404
    assert "Make an account" not in visitor.get(reverse("account_login")).text
    client.force_login(administrator)
    client.post(reverse("accounts:registration"), {"self_registration": "on"})
    assert "Make an account" in visitor.get(reverse("account_login")).text
    visitor.post(reverse("account_signup"), {**NEW_ACCOUNT, "is_teacher": "on"})
    assert (get_user(visitor).username, get_user(visitor).is_teacher) == ("pupil", False)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"again": "something else"}, "passwords differ"),
        ({"password": "password", "again": "password"}, "too common"),
        ({"username": "TEACHER"}, "has that username already"),
        ({"username": "two words"}, "valid username"),
    ],
)
def test_a_bad_new_account_is_explained(client, teacher, change, message):
    assert message in client.post(links.first_administrator_path(), NEW_ACCOUNT | change).text
    assert User.objects.count() == 1


def test_changing_a_password_needs_the_old_one_and_signs_out_other_devices(client, user):
    other = Client()
    for each in (client, other):
        each.force_login(user)
    new = {"password": "four other small words", "again": "four other small words"}
    assert "not your current password" in client.post(reverse("accounts:password"), {"current": "x", **new}).text
    assert FailedTry.objects.count() == 1
    client.post(reverse("accounts:password"), {"current": PASSWORD, **new})
    assert (get_user(client).is_authenticated, get_user(other).is_authenticated) == (True, False)
    assert signs_in("pupil", new["password"])


def test_a_new_name_reaches_the_teachers_list_and_the_audit_log(client, student):
    client.force_login(student)
    client.post(reverse("accounts:account"), {"name": "New Name"})
    assert User.objects.get(pk=student.pk).learner.name == "New Name"
    assert AuditEntry.objects.get().detail == "name: Student → New Name"
