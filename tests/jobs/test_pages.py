import pytest
from django.template.loader import render_to_string
from django.urls import reverse

from eduadapt.jobs.models import Job

pytestmark = pytest.mark.django_db


def test_progress_shows_how_far_a_job_is_and_nothing_of_its_subject(client, teacher):
    job = Job.objects.create(kind="learn", subject="a-private-quiz", state="running", progress=0.42)
    url = reverse("job_progress", args=[job.pk])
    assert client.get(url).status_code == 302
    client.force_login(teacher)
    page = client.get(url).text
    assert "42% done" in page
    assert "a-private-quiz" not in page


def test_a_failure_shows_as_text_and_polls_no_more():
    page = render_to_string("jobs/_progress.html", {"job": Job(state="failed", error="No <b>results</b>.")})
    assert "No &lt;b&gt;results" in page
    assert "hx-get" not in page


@pytest.mark.parametrize("job", [None, Job(state="done")])
def test_nothing_shows_when_there_is_nothing_to_wait_for(job):
    assert not render_to_string("jobs/_progress.html", {"job": job}).strip()


def test_an_administrator_runs_a_failed_job_again(client, administrator, handle):
    job = Job.objects.create(kind="learn", subject="quiz", state="failed")
    client.force_login(administrator)
    form = {"action": "retry", "_selected_action": [job.pk]}
    assert "1 job will run." in client.post(reverse("admin:jobs_job_changelist"), form, follow=True).text
    assert Job.objects.get(state="waiting").subject == "quiz"
