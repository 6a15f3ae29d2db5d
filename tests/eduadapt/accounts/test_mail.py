from datetime import datetime, timedelta

import pytest
from django.test import Client
from django.urls import reverse

from eduadapt import limits
from eduadapt.accounts.models import User
from eduadapt.accounts.services import addresses, codes
from eduadapt.jobs.models import Job
from eduadapt.jobs.running import run_waiting_jobs
from tests.ways_in import protect, signed_in_id, trust

pytestmark = pytest.mark.usefixtures("inbox")
OLD, NEW = "three unrelated words", "four other unrelated words"
ADDRESS, FORGOTTEN = reverse("accounts:address"), reverse("accounts:forgotten")


@pytest.fixture
def owner(student):
    student.set_password(OLD)
    student.email = "parent@example.org"
    student.save()
    return student


def deliver():
    run_waiting_jobs(addresses.SEND_CONFIRMATION, addresses.SEND_RESET)


def forget(typed, **request):
    return Client().post(FORGOTTEN, {"account": typed}, follow=True, **request)


def choose(client, link):
    return client.post(link, {"password": NEW, "again": NEW}).url


def test_without_mail_nothing_offers_it(client, teacher, settings):
    def offers():
        client.force_login(teacher)
        text = Client().get("/sign-in/").text + client.get("/account/").text
        return [words in text for words in ("Reset by e-mail", "E-mail address", "Weekly digest")]

    assert all(offers())
    settings.HAS_MAIL = False
    assert not any(offers())


def test_an_address_is_trusted_once_its_owner_opens_the_link_signed_in(client, owner, classmate, inbox):
    client.force_login(owner)
    assert "not your current" in client.post(ADDRESS, {"email": "me@example.org", "current": "guess"}).text
    client.post(ADDRESS, {"email": "typo@example.org", "current": OLD})
    deliver()
    replaced = inbox.link()
    client.post(ADDRESS, {"email": "Me@Example.org", "current": OLD})
    deliver()
    other = Client()
    other.force_login(classmate)
    for visit, link in [(Client().post, inbox.link()), (other.post, inbox.link()), (client.get, inbox.link())]:
        visit(link)
    client.post(replaced)
    assert addresses.trusted_address(owner) == ""
    client.post(inbox.link())
    assert addresses.trusted_address(owner) == inbox[-1]["To"] == "me@example.org"


def test_a_reset_goes_by_a_job_to_the_sites_own_address_and_works_once(client, owner, inbox):
    trust(owner)
    client.force_login(owner)
    forget("Student", headers={"host": "localhost:1"})
    assert inbox == []
    deliver()
    link, visitor = inbox.link(), Client()
    assert link.split("/")[-2] not in str(list(Job.objects.values()))
    assert choose(visitor, link) == "/"
    assert signed_in_id(visitor) == owner.pk and User.objects.get(pk=owner.pk).check_password(NEW)
    assert client.get("/account/").status_code == 302
    assert choose(Client(), link) == FORGOTTEN


def test_an_address_from_a_class_list_or_unconfirmed_gets_no_reset(owner, inbox):
    addresses.addresses().create(user=owner, email="unconfirmed@example.org")
    for typed in ("student", "parent@example.org", "unconfirmed@example.org"):
        forget(typed)
    deliver()
    assert inbox == []


def test_the_page_and_its_throttle_are_the_same_whether_or_not_the_account_exists(owner):
    def answers(typed):
        pages = [forget(typed) for _ in range(limits.MAX_MAILS_PER_ACCOUNT + 1)]
        return [("on its way" in page.text, "Too many links" in page.text) for page in pages]

    trust(owner)
    assert answers("student") == answers("nobody") == [(True, False)] * limits.MAX_MAILS_PER_ACCOUNT + [(False, True)]


def test_one_network_address_cannot_ask_for_many_accounts(db, monkeypatch):
    monkeypatch.setattr(limits, "MAX_MAILS_PER_ADDRESS", 2)
    assert ["Too many links" in forget(name).text for name in "abc"] == [False, False, True]


@pytest.mark.parametrize("change", ["address", "hour", "switched off"])
def test_a_link_ends_early(client, owner, inbox, change, monkeypatch):
    trust(owner)
    forget("student@example.org")
    deliver()
    assert client.get(inbox.link()).status_code == 200
    if change == "address":
        addresses.remove(owner)
    elif change == "hour":
        later = datetime.now() + timedelta(minutes=61)  # noqa: DTZ005
        monkeypatch.setattr(addresses.ResetTokens, "_now", lambda self: later)
    else:
        User.objects.update(is_active=False)
    assert choose(client, inbox.link()) == FORGOTTEN


def test_a_reset_does_not_skip_the_second_factor(client, owner, inbox):
    trust(owner)
    protect(owner)
    forget("student")
    deliver()
    assert choose(client, inbox.link()) == reverse("accounts:second_factor")
    assert signed_in_id(client) is None


def test_an_account_with_no_password_is_not_given_one(owner, inbox):
    owner.set_unusable_password()
    owner.save()
    trust(owner)
    forget("student")
    deliver()
    assert "has no password" in inbox[0].get_content() and "https:" not in inbox[0].get_content()


def test_a_sign_in_code_removes_the_address_that_an_earlier_holder_left(owner, teacher):
    trust(owner)
    codes.issue_codes(teacher, [owner])
    codes.use_code(owner.sign_in_codes.get(), NEW)
    assert addresses.trusted_address(owner) == ""


def test_a_refused_address_is_shown_to_its_owner(client, owner, inbox):
    inbox.refusal = "550 No such user"
    client.force_login(owner)
    client.post(ADDRESS, {"email": "typo@example.org", "current": OLD})
    deliver()
    assert "could not be sent to typo@example.org" in client.get(ADDRESS).text
