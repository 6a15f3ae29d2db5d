"""What a learning platform sends."""

from unittest import mock

from lti_tool.models import LtiContext, LtiDeployment, LtiRegistration

from benchmarks.limits.cases import Cases, Site, url
from eduadapt import limits
from eduadapt.lti.models import CourseLink
from eduadapt.lti.services.links import SYNC, request_roster

case = Cases()

LEARNER = "http://purl.imsglobal.org/vocab/lis/v2/membership#Learner"


@case("MAX_PLATFORM_MEMBERS", "over {} people")
def many_members(site: Site) -> None:
    """The roster's one page stands in for the platform, so nothing is fetched."""
    deployment = LtiDeployment.objects.create(registration=LtiRegistration.objects.create(name="Platform"))
    context = LtiContext.objects.create(deployment=deployment, id_on_platform="1")
    request_roster(CourseLink.objects.create(context=context, course=site.course, roster_url="https://lms.invalid/"))
    members = [{"user_id": str(number), "roles": [LEARNER]} for number in range(limits.MAX_PLATFORM_MEMBERS + 1)]
    site.get(url("lti:course", site.course))
    with mock.patch("eduadapt.lti.tasks.rosters.Client") as client:
        client.return_value.__enter__.return_value.pages.return_value = [{"members": members}]
        site.work(SYNC)
