"""Several machines of one site."""

import secrets
from http.client import HTTPConnection
from urllib.parse import urlencode

import psycopg
import pytest
from django.core.exceptions import ImproperlyConfigured
from django.urls import reverse

from eduadapt.serving.joining import accept_settings, join_site
from tests.ports import free_port
from tests.processes import EDUADAPT, RUNNING, environment, started, wait_until


def wrong_password(port, source, forwarded):
    connection, token = HTTPConnection("127.0.0.1", port, timeout=60, source_address=(source, 0)), "t" * 32
    headers = {
        "Host": "learn.example.org",
        "Origin": "https://learn.example.org",
        "Cookie": f"eduadapt_csrf={token}",
        "Content-Type": "application/x-www-form-urlencoded",
        "X-Forwarded-Proto": "https",
        "X-Forwarded-For": forwarded,
    }
    form = urlencode({"csrfmiddlewaretoken": token, "login": "someone", "password": "wrong"})
    connection.request("POST", reverse("account_login"), form, headers)
    with connection.getresponse() as response:
        assert "do not match" in response.read().decode()


def test_machines_that_start_at_once_migrate_once_and_keep_one_key_behind_their_proxy(postgresql_url, tmp_path):
    def machine(port):
        shared = {"DATABASE_URL": postgresql_url, "REDIS_URL": f"redis://127.0.0.1:{free_port()}"}
        env = environment(tmp_path / str(port), EDUADAPT_URL="https://learn.example.org", **shared)
        env["EDUADAPT_SECRET_KEY"] = secrets.token_hex(32)
        return started([*EDUADAPT, "serve", f"--port={port}", "--processes=1", "--no-link"], env=env)

    ports = free_port(), free_port()
    with machine(ports[0]) as one, machine(ports[1]) as other, psycopg.connect(postgresql_url) as database:
        (refused,) = wait_until(lambda: [each for each in (one, other) if each.process.poll()], 180)
        assert refused.output.startswith("This machine's secret key is not the site's.")
        server, port = (other, ports[1]) if refused is one else (one, ports[0])
        server.wait_for(RUNNING)
        assert "/set-up/" not in server.output
        assert database.execute("SELECT DISTINCT count(*) FROM django_migrations GROUP BY app, name").fetchall() == [
            (1,)
        ]

        wrong_password(port, "127.0.0.1", forwarded="192.0.2.1, 192.0.2.2")
        wrong_password(port, "127.0.0.2", forwarded="192.0.2.3")
        addresses = database.execute("SELECT address::text FROM accounts_failedtry ORDER BY at").fetchall()
        assert [address.partition("/")[0] for (address,) in addresses] == ["192.0.2.2", "127.0.0.2"]


@pytest.mark.parametrize(("name", "hint"), [("MEDIA_ROOT", "does not see the site's media"), ("SECRET_KEY", "same")])
def test_a_machine_with_other_media_or_another_key_joins_only_once_that_is_accepted(db, settings, tmp_path, name, hint):
    settings.REDIS_URL, settings.MEDIA_ROOT = "redis://localhost", tmp_path / "shared"
    join_site()
    join_site()
    setattr(settings, name, str(tmp_path / "another"))
    with pytest.raises(ImproperlyConfigured, match=hint):
        join_site()
    accept_settings()
    join_site()


def test_media_that_cannot_be_written_is_refused(settings, tmp_path):
    (tmp_path / "file").touch()
    settings.MEDIA_ROOT = tmp_path / "file" / "media"
    with pytest.raises(ImproperlyConfigured, match="EDUADAPT_MEDIA"):
        join_site()
