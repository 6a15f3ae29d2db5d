import re
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from allauth.mfa.models import Authenticator
from django.core.exceptions import ValidationError
from django.core.management import call_command
from django.db import connection
from django.test import Client
from django.urls import reverse

from eduadapt import limits
from eduadapt.accounts.models import AuditEntry
from eduadapt.accounts.services import codes, second_factor
from tests.ways_in import KEY, app_code, protect, signed_in_id

PASSWORD = "three unrelated words"
ASK, OWN = reverse("accounts:second_factor"), reverse("accounts:own_second_factor")


@pytest.fixture
def owner(administrator):
    administrator.set_password(PASSWORD)
    administrator.save()
    protect(administrator)
    return administrator


def after_password(user, path="/sign-in/"):
    client = Client()
    assert client.post(path, {"login": user.username, "password": PASSWORD}).url == ASK
    assert signed_in_id(client) is None
    return client


def test_turning_it_on_takes_the_password_and_a_right_code(client, owner):
    second_factor.take_off(owner, owner)
    client.force_login(owner)
    key = client.get(OWN).context["key"]
    assert "not right" in client.post(OWN, {"code": app_code(), "current": PASSWORD}).text
    assert "not your current" in client.post(OWN, {"code": app_code(key), "current": "guess"}).text
    assert not second_factor.is_on(owner)
    assert (
        len(re.findall(r"<li>\d{4}-\d{4}<", client.post(OWN, {"code": app_code(key), "current": PASSWORD}).text)) == 10
    )
    assert key.replace(" ", "") not in str(list(Authenticator.objects.values()))


def test_the_admin_is_reached_only_through_the_second_factor(client, owner):
    sign_in = client.post("/admin/login/", {"username": owner.username, "password": PASSWORD}).url
    client = after_password(owner, sign_in)
    assert client.get("/admin/").status_code == 302
    assert client.post(ASK, {"code": app_code()}).url == "/admin/"
    row = Authenticator.objects.get(type="totp")
    page = client.get(reverse("admin:mfa_authenticator_change", args=[row.pk]))
    assert page.status_code == 200 and row.data["secret"] not in page.text


def test_an_abandoned_question_leaves_the_sign_in_page_to_the_next_person(owner):
    assert 'name="password"' in after_password(owner).get("/sign-in/").text


def test_a_sign_in_code_does_not_skip_it(client, teacher, student, classmate):
    protect(student)
    codes.issue_codes(teacher, [student])
    client.force_login(classmate)
    slip = reverse("courses:welcome", args=[codes.text_of(student.sign_in_codes.get())])
    assert client.post(slip, {"password": PASSWORD, "again": PASSWORD}).url == ASK
    assert signed_in_id(client) is None
    client.post(ASK, {"code": app_code()})
    assert signed_in_id(client) == student.pk


@pytest.mark.parametrize("kind", ["app", "recovery"])
def test_a_code_works_once_however_it_is_spaced(owner, kind):
    code = app_code() if kind == "app" else second_factor.recovery_codes_left(owner)[3]
    first, second = after_password(owner), after_password(owner)
    first.post(ASK, {"code": f"{code[:3]} {code[3:]}"})
    second.post(ASK, {"code": code})
    assert (signed_in_id(first), signed_in_id(second)) == (owner.pk, None)


def test_wrong_codes_make_every_browser_wait_longer_and_longer(owner, monkeypatch):
    guesser, now = after_password(owner), time.time()
    for _ in range(limits.MAX_WRONG_SECOND_FACTORS):
        assert "not right" in guesser.post(ASK, {"code": "é1"}).text
    assert "Try again in 1\xa0minute" in after_password(owner).post(ASK, {"code": app_code()}).text
    monkeypatch.setattr(time, "time", lambda: now + 70)
    assert "not right" in guesser.post(ASK, {"code": "1"}).text
    assert "Try again in 2\xa0minutes" in guesser.post(ASK, {"code": app_code()}).text
    monkeypatch.setattr(time, "time", lambda: now + 200)
    assert guesser.post(ASK, {"code": app_code()}).url == "/"


def test_guesses_that_arrive_together_are_all_counted(transactional_db, teacher):
    def guess(number):
        with pytest.raises(ValidationError) as refusal:
            second_factor.spend_code(teacher, str(number))
        connection.close()
        return "not right" in refusal.value.message

    protect(teacher)
    with ThreadPoolExecutor(8) as pool:
        assert sum(pool.map(guess, range(16))) == limits.MAX_WRONG_SECOND_FACTORS


def test_its_owner_needs_a_code_to_change_it(client, owner):
    client.force_login(owner)
    old = second_factor.recovery_codes_left(owner)
    assert client.post(reverse("accounts:take_off_second_factor", args=[owner.pk])).status_code == 403
    assert "not right" in client.post(OWN, {"code": "1", "off": ""}).text
    client.post(OWN, {"code": old[0]})
    assert not set(old) & set(second_factor.recovery_codes_left(owner))
    client.post(OWN, {"code": app_code(KEY), "off": ""})
    assert not Authenticator.objects.exists()


def test_an_administrator_or_a_command_takes_a_lost_one_off_on_the_record(client, owner, teacher):
    protect(teacher)
    client.force_login(owner)
    assert "Take two-factor sign-in off" in client.get(reverse("accounts:person", args=[teacher.pk])).text
    client.post(reverse("accounts:take_off_second_factor", args=[teacher.pk]))
    call_command("remove_second_factor", "Administrator")
    assert not Authenticator.objects.exists()
    entries = AuditEntry.objects.filter(action="second_factor_off").values_list("actor", "subject", "detail")
    assert set(entries) == {(owner.pk, teacher.pk, ""), (owner.pk, owner.pk, "By a command on the server")}


def test_a_changed_secret_key_lets_nobody_past_and_says_why(owner, settings):
    settings.SECRET_KEY = "another"
    assert "secret key has changed" in after_password(owner).post(ASK, {"code": app_code()}).text
