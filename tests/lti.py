"""Use the site from a platform, as a browser would."""

from urllib.parse import parse_qsl, urlsplit

from django.test import Client
from django.urls import reverse
from django.utils.html import strip_tags
from lti_tool.models import Key, LtiContext, LtiRegistration

from eduadapt.jobs.models import Job
from eduadapt.jobs.running import run_job
from eduadapt.lti.models import CourseLink
from tests.lti_platform import CLIENT, DEPLOYMENT, INSTRUCTOR, rsa_key

IN_A_WINDOW = {"Sec-Fetch-Dest": "document", "Sec-Fetch-Site": "cross-site"}


def register(url):
    Key.objects.create_from_jwk(rsa_key("tool"))
    addresses = {"auth_url": f"{url}/authorise", "token_url": f"{url}/token", "keyset_url": f"{url}/keys"}
    platform = LtiRegistration.objects.create(name="Campus", issuer=url, client_id=CLIENT, **addresses)
    return platform.deployments.create(deployment_id=DEPLOYMENT, is_active=True)


def store_link(course):
    """For pages, with no platform behind it: it is switched off."""
    context = LtiContext.objects.create(deployment=register("http://localhost"), title="Maths")
    LtiRegistration.objects.update(is_active=False)
    return CourseLink.objects.create(context=context, course=course, roster_url="http://localhost/members")


def signed_answer(platform, browser, sub, link="course", address=None, headers=IN_A_WINDOW):
    """Go as far as the form that the platform posts to the site."""
    question = browser.get(address or platform.login_url(sub, link), headers=headers)["Location"]
    return platform.authorise(dict(parse_qsl(urlsplit(question).query)))


def deliver(browser, answer):
    """A POST from another site has neither cookies nor a CSRF token."""
    response = Client(enforce_csrf_checks=True).post(reverse("lti:launch"), answer)
    assert not response.cookies
    return browser.get(response["Location"], follow=True) if response.status_code == 302 else response


def launch(platform, sub, link="course", browser=None):
    """Return the last page, whose `client` is the browser."""
    browser = browser or Client()
    return deliver(browser, signed_answer(platform, browser, sub, link))


def send(page, **data):
    return page.client.post(page.request["PATH_INFO"], data, follow=True)


def words(page):
    return " ".join(strip_tags(page.text).replace("&#x27;", "'").split())


def open_course(platform):
    """A new teacher opens a new course. Return its link, and their browser."""
    platform.add("tess", INSTRUCTOR)
    page = send(send(launch(platform, "tess"), new=""), time_zone="UTC")
    return CourseLink.objects.get(context__id_on_platform=platform.course), page.client


def add_work(platform, *activities):
    reply = send(launch(platform, "tess", "choose"), work=[each.pk for each in activities]).context["reply"]
    platform.take_choice({"JWT": reply["token"]})


def run_once(kind):
    """Only the jobs that wait now, since a failing one asks for itself again."""
    for job in list(Job.objects.filter(kind=kind, state=Job.State.WAITING)):
        run_job(job.pk, ["test"])
        job.refresh_from_db()
        assert job.state in (Job.State.DONE, Job.State.HELD)
