import json

import pytest
from django.urls import reverse
from lti_tool.models import LtiRegistration

from tests.lti import words

FORM = {"name": "Campus", "client_id": "17", "deployments": " 1\r\n2 ", "is_active": "on"}


@pytest.mark.parametrize(
    ("typed", "keys"),
    [
        ({"issuer": "https://example.org/moodle/", "is_moodle": "on"}, "https://example.org/moodle/mod/lti/certs.php"),
        ({"issuer": "https://canvas.instructure.com/"}, "https://sso.canvaslms.com/api/lti/security/jwks"),
    ],
)
def test_moodle_s_and_canvas_s_addresses_are_filled_in(administrator, client, typed, keys):
    client.force_login(administrator)
    assert "is saved" in words(client.post(reverse("lti:platforms"), FORM | typed, follow=True))
    saved = LtiRegistration.objects.get()
    assert (saved.issuer, saved.keyset_url) == (typed["issuer"].rstrip("/"), keys)
    assert "already exists" in words(client.post(reverse("lti:platforms"), FORM | typed))
    page = client.post(reverse("lti:platform", args=[saved.pk]), FORM | typed | {"deployments": "2"}, follow=True)
    assert "the deployment 1 are refused" in words(page)


def test_the_page_gives_what_to_paste_and_wants_https_back(administrator, client, settings):
    settings.SITE_URL = "https://learn.example.org"
    client.force_login(administrator)
    page = client.post(reverse("lti:platforms"), FORM | {"issuer": "campus", "auth_url": "http://example.org/auth"})
    assert page.context["form"].errors == {
        "auth_url": ["The platform's addresses must begin with https://."],
        "token_url": ["Copy this address from the platform."],
        "keyset_url": ["Copy this address from the platform."],
    }
    assert json.loads(page.context["canvas_json"])["public_jwk_url"] == "https://learn.example.org/lti/keys/"
    [key] = client.get(reverse("lti:keys")).json()["keys"]
    assert set(key) == {"kty", "alg", "use", "kid", "n", "e"}
