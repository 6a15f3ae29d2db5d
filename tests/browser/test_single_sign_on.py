"""Against a real provider in a process of its own. It is on localhost and the site on 127.0.0.1: two sites."""

import socket
import sys

import pytest
import requests
from allauth.socialaccount.models import SocialAccount
from django.test import Client
from django.urls import reverse
from playwright.sync_api import expect

from eduadapt.accounts.models import AuditEntry, SiteSettings, User
from eduadapt.accounts.services import codes
from eduadapt.courses.models import JoinCode
from eduadapt.courses.queries.resets import may_reset
from tests.browser.steps import PASSWORD, click, enter_code, press
from tests.ports import free_port
from tests.processes import environment, started
from tests.ways_in import app_code, signed_in_id, trust

BEGIN, ARRIVAL = reverse("accounts:sso"), reverse("accounts:sso_arrival")


@pytest.fixture(scope="module")
def addresses(live_server, tmp_path_factory):
    site, port, folder = live_server.url.replace("localhost", "127.0.0.1"), free_port(), tmp_path_factory.mktemp("id")
    command = [sys.executable, "-m", "tests.identity_provider", folder, str(port), f"{site}/sso/callback/"]
    with started(command, until="Ready", env=environment(folder)):
        yield site, f"http://localhost:{port}/o"


@pytest.fixture(autouse=True)
def site(addresses, settings):
    settings.SITE_URL, settings.OIDC_ISSUER = addresses
    settings.OIDC_CLIENT_ID, settings.OIDC_CLIENT_SECRET, settings.OIDC_NAME = "eduadapt", "client-secret", "School ID"
    return settings.SITE_URL


def answer_for(client, who, begin=BEGIN):
    """The address that the provider sends this client back to."""
    with requests.Session() as provider:
        form = provider.get(client.get(begin).url, timeout=20).url
        asking = provider.post(form, {"who": who}, allow_redirects=False, timeout=20).next
        return provider.send(asking, allow_redirects=False, timeout=20).headers["Location"]


def come_back(client, who, begin=BEGIN):
    return client.get(answer_for(client, who, begin), follow=True)


def test_a_listed_student_connects_with_their_slip_and_adds_a_second_factor(new_page, site, teacher, student):
    def be(who):
        click(page, "Sign in with School ID")
        page.get_by_label("Who").fill(who)
        press(page, "Next")

    codes.issue_codes(teacher, [student])
    page = new_page(width=360)
    page.goto(site)
    be("pupil")
    enter_code(page, codes.text_of(student.sign_in_codes.get()))
    click(page, "Connect")
    click(page, "Student")
    press(page, "Two-factor sign-in")
    key = page.locator(".font-monospace").inner_text()
    page.get_by_label("Code that the app shows").fill(app_code(key))
    press(page, "Turn it on")
    recovery_code = page.locator("main li").first.inner_text()

    # The provider still knows the pupil, and must ask all the same.
    press(page, "Sign out")
    be("pupil")
    page.get_by_label("Code from your app").fill(recovery_code)
    click(page, "Sign in")
    expect(page.get_by_role("link", name="Algebra").first).to_be_visible()
    assert User.objects.count() == 2 and not may_reset(teacher, student.pk)


def test_the_same_username_and_verified_address_open_nothing_and_make_nothing(client, teacher):
    User.objects.update(email="teacher@school.example")
    trust(teacher, "teacher@school.example")
    assert "No account here is connected" in come_back(client, "teacher").text
    assert client.post("/register/", {"name": "Teacher", "username": "new"}).status_code == 404
    SiteSettings.objects.create(self_registration=True)
    assert "has that username" in client.post("/register/", {"name": "Teacher", "username": "teacher"}).text
    assert (signed_in_id(client), User.objects.count(), SocialAccount.objects.count()) == (None, 1, 0)

    client.post("/register/", {"name": "Teacher", "username": "new"})
    made = SocialAccount.objects.get().user
    assert signed_in_id(client) == made.pk and not (made.is_teacher or made.has_usable_password())


def test_a_join_code_makes_an_account_that_only_its_own_issuer_opens(client, course):
    join = reverse("courses:join", args=[JoinCode.objects.create(course=course).code])
    assert 'value="Newcomer"' in come_back(client, "newcomer", f"{BEGIN}?back={join}").text
    client.post(join, {"name": "Newcomer", "username": "newcomer"})
    made = course.enrolments.get().learner.user
    assert "Choose a password first" in client.post(reverse("accounts:sso_disconnect"), follow=True).text
    assert come_back(Client(), "newcomer", f"{BEGIN}?next=/account/").context["user"] == made
    User.objects.filter(pk=made.pk).update(is_active=False)
    assert "switched off" in come_back(Client(), "newcomer").text
    SocialAccount.objects.update(provider="https://earlier.example")
    assert "No account here is connected" in come_back(Client(), "newcomer").text


def test_someone_signed_in_connects_with_their_password_and_nobody_else_takes_it(client, teacher, administrator):
    teacher.set_password(PASSWORD)
    teacher.save()
    client.force_login(teacher)
    come_back(client, "maths")
    client.post(ARRIVAL, {"current": "guess"})
    assert not SocialAccount.objects.exists()
    client.post(ARRIVAL, {"current": PASSWORD})
    assert SocialAccount.objects.get(user=teacher).extra_data == {"name": "Maths", "handle": "maths"}

    client.force_login(administrator)
    assert "connected to another account" in come_back(client, "maths").text
    assert signed_in_id(client) == administrator.pk
    client.post(reverse("accounts:disconnect_person", args=[teacher.pk]))
    assert not SocialAccount.objects.exists()
    assert [(each.action, each.actor) for each in AuditEntry.objects.filter(action__endswith="connected")] == [
        ("disconnected", administrator),
        ("connected", teacher),
    ]


def test_an_answer_works_once_in_its_own_browser_and_with_the_right_secret(client, db, settings, caplog):
    answer = answer_for(client, "pupil")
    assert "did not work" in Client().get(answer, follow=True).text
    assert client.get(answer).url == ARRIVAL
    client.get(reverse("accounts:sso_not_me"))
    assert "did not work" in client.get(answer, follow=True).text
    assert "prompt=login" in client.get(BEGIN).url
    settings.OIDC_CLIENT_SECRET = "mistyped"
    assert "did not work" in come_back(Client(), "pupil").text
    assert "invalid_client" in caplog.text and "mistyped" not in caplog.text


def test_a_silent_provider_costs_a_message_and_no_more(client, db, settings):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        settings.OIDC_ISSUER = f"http://127.0.0.1:{silent.getsockname()[1]}"
        settings.SOCIALACCOUNT_REQUESTS_TIMEOUT = 0.05
        assert "did not work" in client.get(BEGIN, follow=True).text
