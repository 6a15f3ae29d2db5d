import pytest
from lti_tool.models import Key

from tests.lti import open_course, register
from tests.lti_platform import Platform


@pytest.fixture(scope="session")
def running_platform():
    platform = Platform()
    yield platform
    platform.stop()


@pytest.fixture
def platform(running_platform, db):
    register(running_platform.url)
    running_platform.start_afresh("http://testserver")
    running_platform.get_registration().set_tool_key_set(Key.objects.as_jwks())
    return running_platform


@pytest.fixture
def link(platform, client):
    """The platform's course is linked, and `client` is its teacher's browser."""
    link, browser = open_course(platform)
    client.cookies = browser.cookies
    return link
