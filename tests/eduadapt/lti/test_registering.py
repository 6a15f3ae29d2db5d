import json

import pytest
from django.urls import reverse
from lti_tool.models import LtiRegistration, LtiUser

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


def test_another_platform_does_not_inherit_the_accounts_of_this_one_by_mistake(administrator, client):
    client.force_login(administrator)
    client.post(reverse("lti:platforms"), FORM | {"issuer": "https://trial.example.org", "is_moodle": "on"})
    saved = LtiRegistration.objects.get()
    LtiUser.objects.create(registration=saved, sub="2")
    page, moved = reverse("lti:platform", args=[saved.pk]), FORM | {"issuer": "https://example.org", "is_moodle": "on"}
    assert "would open each other's accounts" in words(client.post(page, moved))
    assert "is saved" in words(client.post(page, moved | {"has_moved": "on"}, follow=True))


def test_django_admin_neither_changes_a_platform_unrecorded_nor_deletes_it(administrator, client):
    client.force_login(administrator)
    platform = LtiRegistration.objects.create(name="Campus")
    for action in ("change", "delete"):
        assert client.post(reverse(f"admin:lti_tool_ltiregistration_{action}", args=[platform.pk])).status_code == 403
