"""The progress fragment, on a page made for the test. The page checks are tried on that page too."""

import pytest
from django.http import HttpResponse
from django.template import engines
from django.urls import path
from playwright.sync_api import expect

from eduadapt import urls
from eduadapt.jobs import leases
from eduadapt.jobs.models import Job
from eduadapt.jobs.queries import latest_job
from tests.browser.checks import assert_accessible
from tests.processes import wait_until

PAGE = """{% extends "base.html" %}{% block title %}Model{% endblock %}
{% block content %}<h1>Model</h1>{% include "jobs/_progress.html" %}{% endblock %}"""


def waiting_page(request):
    return HttpResponse(engines["django"].from_string(PAGE).render({"job": latest_job("learn", "quiz")}, request))


urlpatterns = [path("waiting/", waiting_page), *urls.urlpatterns]


@pytest.fixture
def open_page(live_server, new_page, client, teacher, settings):
    settings.ROOT_URLCONF = __name__
    client.force_login(teacher)
    name = settings.SESSION_COOKIE_NAME

    def open_page(**options):
        page = new_page(360, **options)
        page.context.add_cookies([{"name": name, "value": client.cookies[name].value, "url": live_server.url}])
        page.goto(f"{live_server.url}/waiting/")
        return page

    return open_page


def test_a_page_follows_its_job_to_the_end(open_page):
    job = Job.objects.create(kind="learn", subject="quiz")
    page = open_page()
    expect(page.get_by_text("Waiting to start.")).to_be_visible()
    job = leases.claim(job.pk, ["seat"])
    job.progress = 0.4
    leases.renew(job)
    expect(page.get_by_text("40% done")).to_be_visible()
    assert_accessible(page)
    leases.fail(job, "The quiz has no questions.")
    expect(page.get_by_role("alert")).to_contain_text("The quiz has no questions.")
    assert_accessible(page)


def test_without_javascript_a_link_refreshes_the_page(open_page):
    job = Job.objects.create(kind="learn", subject="quiz")
    page = open_page(java_script_enabled=False)
    leases.fail(leases.claim(job.pk, ["seat"]), "The quiz has no questions.")
    page.get_by_role("link", name="Refresh").click()
    expect(page.get_by_role("alert")).to_contain_text("The quiz has no questions.")


def test_the_page_checks_notice_faults(open_page, page_faults):
    page = open_page()
    page.evaluate("""document.querySelector("main").innerHTML = '<input size="200"><p style="color: red">Red</p>' """)
    page.evaluate("setTimeout(() => { throw new Error('broken script') })")
    with pytest.raises(AssertionError, match=r"(?s)label: .*scrolls sideways"):
        assert_accessible(page)
    wait_until(lambda: page.title() and "broken script" in page_faults)
    assert any("Content Security Policy" in fault for fault in page_faults)
    page_faults.clear()
