import pytest
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from eduadapt.courses.models import Enrolment
from eduadapt.courses.services.students import merge
from eduadapt.jobs.models import Job
from eduadapt.jobs.running import run_waiting_jobs
from eduadapt.jobs.services import request_job
from eduadapt.portraits.models import Digest, Forecast, PassModel, Risk
from eduadapt.portraits.services.digest import SEND
from tests.ports import free_port
from tests.ways_in import SITE, trust

PAGE = reverse("portraits:digest")


def predict(course, user, band):
    forecast = Forecast.objects.get_or_create(course=course, column="passed")[0]
    model = PassModel.objects.get_or_create(forecast=forecast, defaults={"predicted_at": timezone.now()})[0]
    Risk.objects.update_or_create(model=model, learner=user.learner, defaults={"band": band})


def night():
    request_job(SEND, "")
    run_waiting_jobs(SEND)


def monday():
    Digest.objects.update(due_on=timezone.localdate())
    night()


@pytest.fixture
def reader(client, inbox, course, teacher, student, classmate):
    """Turned the digest on while the classmate was at risk. The student has come to be since."""
    trust(teacher)
    predict(course, classmate, "at-risk")
    client.force_login(teacher)
    client.post(PAGE, {"on": ""})
    predict(course, student, "at-risk")
    return client


def test_it_counts_the_news_once_and_leaves_names_to_the_site(reader, inbox, student):
    night()
    assert inbox == [] and Digest.objects.get().due_on.weekday() == 0
    monday()
    night()
    monday()
    [mail] = inbox
    assert mail["To"] == "teacher@example.org" and "- Algebra: 1\r\n" in mail.get_content()
    assert "Student " not in mail.get_content() and "Classmate" not in mail.get_content()
    assert [known.enrolment.learner for known in reader.get(inbox.link()).context["page"]] == [student.learner]


@pytest.mark.parametrize(("between", "mails"), [("on-track", 2), ("unknown", 1)])
def test_a_student_is_news_again_only_after_recovering(reader, inbox, course, student, between, mails):
    for band in ("at-risk", between, "at-risk"):
        predict(course, student, band)
        monday()
    assert len(inbox) == mails


@pytest.mark.parametrize("change", ["other course", "withdrawn", "left", "switched off", "no address", "turned off"])
def test_nothing_is_sent_that_is_not_theirs_to_know(reader, inbox, course, teacher, student, outsider, change):
    {
        "other course": lambda: Forecast.objects.update(course=outsider.courses_taught.get()),
        "withdrawn": lambda: Enrolment.objects.update(status=Enrolment.Status.WITHDRAWN),
        "left": lambda: course.teachers.set([outsider]),
        "switched off": lambda: type(teacher).objects.update(is_active=False),
        "no address": lambda: teacher.emailaddress_set.update(verified=False),
        "turned off": lambda: reader.post(PAGE),
    }[change]()
    monday()
    assert inbox == [] and Job.objects.get(kind=SEND).state == "done"


@pytest.mark.parametrize("trouble", ["down", "refuses", "hangs up after taking it"])
def test_trouble_at_the_server_neither_loses_nor_repeats_a_mail(reader, inbox, settings, trouble):
    port = settings.EMAIL_PORT
    settings.EMAIL_PORT = free_port() if trouble == "down" else port
    inbox.refusal, inbox.hangs_up = "451 Later" if trouble == "refuses" else "", trouble.startswith("hangs")
    monday()
    assert len(inbox) == inbox.hangs_up
    settings.EMAIL_PORT, inbox.refusal, inbox.hangs_up = port, "", False
    night()
    assert len(inbox) == 1


def test_one_click_in_a_mail_program_stops_it(reader, inbox):
    monday()
    link = dict(inbox[0].raw_items())["List-Unsubscribe"].strip().removeprefix(f"<{SITE}").removesuffix(">")
    program = Client(enforce_csrf_checks=True)
    program.get(link)
    program.post(link[:-2] + "/")
    assert Digest.objects.exists()
    assert "is off" in program.post(link, {"List-Unsubscribe": "One-Click"}).text
    assert not Digest.objects.exists()


def test_a_merged_student_is_not_news_again(reader, inbox, teacher, student, classmate):
    merge(teacher, duplicate=classmate.learner.enrolments.get(), keep=student.learner.enrolments.get())
    monday()
    assert inbox == []


def test_a_student_has_no_digest(client, inbox, student):
    client.force_login(student)
    assert client.post(PAGE, {"on": ""}).status_code == 403
