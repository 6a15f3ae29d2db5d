import io

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.urls import reverse

from eduadapt import limits
from eduadapt.admission import rates
from eduadapt.admission.numbers import whole_number
from tests.html_forms import resend
from tests.programmes import make_programme
from tests.quizzes import make_quiz, start, url

MULTIPART = "multipart/form-data; boundary=b"


class Unreadable(io.RawIOBase):
    def read(self, size=-1):
        raise AssertionError("The body was read.")


def declare(client, path, length):
    sent = {"CONTENT_LENGTH": str(length), "CONTENT_TYPE": MULTIPART, "wsgi.input": Unreadable()}
    return client.request(REQUEST_METHOD="POST", PATH_INFO=path, **sent)


@pytest.fixture
def clock(monkeypatch):
    now = [1000.0]
    monkeypatch.setattr(rates, "monotonic", lambda: now[0])
    return now


def test_a_large_body_is_refused_unread_at_the_limit_of_its_page_and_sender(client, course, teacher):
    roster = reverse("courses:roster", args=[course.pk])
    transcripts = reverse("curricula:transcripts", args=[make_programme(teacher).pk])
    stranger = declare(client, transcripts, limits.MAX_FORM_BYTES + 1)
    assert (stranger.status_code, "not signed in, and can send only 5 MB" in stranger.text) == (413, True)
    client.force_login(teacher)
    assert "up to 50 MB" in declare(client, roster, limits.MAX_UPLOAD_BYTES + limits.MAX_FORM_BYTES + 1).text
    assert "up to 200 MB" in declare(client, transcripts, limits.MAX_LONG_TABLE_BYTES + limits.MAX_FORM_BYTES + 1).text
    with pytest.raises(AssertionError, match="was read"):
        declare(client, transcripts, limits.MAX_LONG_TABLE_BYTES)


def test_an_answer_that_comes_too_fast_is_taken_when_it_is_sent_again(client, course, student, classmate, clock):
    attempt = start(make_quiz(course, 1), student)
    client.force_login(student)
    for _ in range(limits.MAX_REQUESTS_A_MINUTE):
        rates.REQUESTS.count(str(student.pk))
    sent = {"question": course.questions.get().pk, "answer": 0, "autosave": ""}
    refused = client.post(attempt.get_absolute_url(), sent)
    attempt.refresh_from_db()
    assert (refused.status_code, refused["Retry-After"], attempt.given) == (429, "1", [None])
    assert "3,000 requests a minute" in refused.text

    (same_address := Client()).force_login(classmate)
    assert same_address.get("/").status_code == 200
    clock[0] += 1
    assert client.post(attempt.get_absolute_url(), sent).status_code == 204
    attempt.refresh_from_db()
    assert attempt.given != [None]


def test_a_flood_from_an_address_costs_no_query_and_bars_nobody_else(client, student, clock, django_assert_num_queries):
    for _ in range(limits.MAX_SIGNED_OUT_REQUESTS_A_MINUTE):
        rates.SIGNED_OUT_REQUESTS.count("127.0.0.1")
    with django_assert_num_queries(0):
        assert client.get(reverse("account_login")).status_code == 429
    assert client.get(reverse("healthz")).status_code == 200
    assert Client(REMOTE_ADDR="192.0.2.1").get(reverse("account_login")).status_code == 200
    client.force_login(student)
    assert client.get("/").status_code == 200


def test_costly_things_have_rates_of_their_own(client, course, teacher, monkeypatch):
    for rate in (rates.UPLOADS, rates.DOWNLOADS, rates.REGISTRATIONS):
        monkeypatch.setattr(rate, "most", 1)
    roster, export = (reverse(name, args=[course.pk]) for name in ("courses:roster", "sequences:export_traits"))
    assert [client.post(reverse("courses:join", args=["a"])).status_code for _ in range(2)] == [404, 429]
    client.force_login(teacher)
    assert [client.post(roster, {"file": SimpleUploadedFile("a", b"")}).status_code for _ in range(2)] == [200, 429]
    assert [client.get(export).status_code for _ in range(2)] == [200, 429]
    assert client.post(roster, {"names": "Ana Novak"}).status_code == 302


def test_only_the_latest_visitors_are_remembered(clock):
    rate = rates.Rate(1, 1, "")
    for visitor in range(rates.VISITORS_KEPT + 1):
        rate.count(str(visitor))
    assert (rate.wait("0"), rate.wait("1")) == (0, 60)


def test_a_nul_never_reaches_the_database(client, course, teacher):
    client.force_login(teacher)
    client.post(reverse("feedback:new_list", args=[course.pk]), {"title": "Frac\0tions"})
    assert course.activities.get().title == "Fractions"
    assert client.get(reverse("assessment:bank", args=[course.pk]), {"search": "a\0"}).status_code == 200
    assert client.get("/media/a%00.png").status_code == 404


def test_a_year_that_no_database_could_give_back_is_refused(client, course, teacher):
    client.force_login(teacher)
    page = resend(client, url("settings", make_quiz(course, 1)), closes_at="0001-01-01T00:00")
    assert "Give a year from 2000" in page.text


def test_only_a_number_that_a_database_can_hold_is_an_id():
    assert [whole_number(text) for text in ("0", "9" * 18, "9" * 19, "", "-1", "²")] == [0, 10**18 - 1, *[None] * 4]
