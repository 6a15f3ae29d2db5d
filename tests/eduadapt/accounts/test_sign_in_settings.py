import runpy

import pytest
from django.core.exceptions import ImproperlyConfigured

from eduadapt.settings import environment

GOOD = {
    "URL": "https://learn.example.org",
    "MAIL_URL": "smtp+tls://me%40example.org:a%2Fb+c@mail.example.org",
    "MAIL_FROM": "EduAdapt <learn@example.org>",
    "OIDC_ISSUER": "https://id.example.org/realms/school/.well-known/openid-configuration",
    "OIDC_CLIENT_ID": "id",
    "OIDC_CLIENT_SECRET": "secret",
}


@pytest.fixture
def read(monkeypatch):
    def settings_from(module, **changes):
        monkeypatch.setattr(environment, "env", {f"EDUADAPT_{name}": text for name, text in (GOOD | changes).items()})
        return runpy.run_path(environment.__file__.replace("environment", module))

    return settings_from


def test_the_variables_become_settings(read):
    mail = [read("mail")[f"EMAIL_{name}"] for name in ("HOST", "PORT", "HOST_USER", "HOST_PASSWORD", "USE_TLS")]
    assert mail == ["mail.example.org", 587, "me@example.org", "a/b+c", True]
    assert read("sign_in")["OIDC_ISSUER"] == "https://id.example.org/realms/school"


@pytest.mark.parametrize(
    ("module", "name", "value", "hint"),
    [
        ("mail", "MAIL_URL", "mail.example.org", "must look like"),
        ("mail", "MAIL_URL", "smtp+tls://me:a/b@mail.example.org", "%2F"),
        ("mail", "MAIL_URL", "smtp://me:secret@mail.example.org", "unencrypted"),
        ("mail", "MAIL_FROM", "", "EDUADAPT_MAIL_FROM"),
        ("mail", "URL", "", "EDUADAPT_URL"),
        ("sign_in", "URL", "", "EDUADAPT_URL"),
        ("sign_in", "OIDC_CLIENT_SECRET", "", "needs all of"),
        ("sign_in", "OIDC_ISSUER", "http://id.example.org", "https://"),
        ("sign_in", "OIDC_ISSUER", "https://id.example.org/common/v2.0", "tenant's id"),
    ],
)
def test_a_wrong_one_stops_start_up_with_a_hint(read, module, name, value, hint):
    with pytest.raises(ImproperlyConfigured, match=hint):
        read(module, **{name: value})
