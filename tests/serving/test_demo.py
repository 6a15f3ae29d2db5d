import re
import subprocess
import sys
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

import pytest
from django.core.management import CommandError, call_command

from tests.ports import free_port
from tests.processes import ROOT, RUNNING, environment, started, wait_until


@pytest.fixture
def installed(tmp_path):
    """A folder that the built wheel is installed in. Its dependencies come from the tests' own environment."""
    subprocess.run([sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path, ROOT], check=True)
    target, wheel = tmp_path / "installed", next(tmp_path.glob("*.whl"))
    pip = [sys.executable, "-m", "pip", "install", "--no-deps", "--no-index", "--target", target, wheel]
    subprocess.run(pip, check=True)
    return target


def test_the_wheel_runs_a_fresh_demo_outside_the_checkout_and_apart_from_the_real_site(installed, tmp_path):
    port, home, opened = free_port(), tmp_path / "home", tmp_path / "opened"
    (home / f"demo-{port}").mkdir(parents=True)
    (home / f"demo-{port}" / "eduadapt.sqlite3").write_text("left by the last demo")
    (home / "eduadapt.sqlite3").write_text("the real site")
    browser = tmp_path / "browser"
    browser.write_text(f'#!/bin/sh\necho "$1" > "{opened}"\n')
    browser.chmod(0o755)
    env = environment(
        home,
        PYTHONPATH=str(installed),
        BROWSER=str(browser),
        DATABASE_URL=f"sqlite:///{home}/eduadapt.sqlite3",
        REDIS_URL=f"redis://127.0.0.1:{free_port()}",
    )
    command = [installed / "bin" / "eduadapt", "demo", "--port", str(port), "--open"]
    with started(command, until=RUNNING, cwd=tmp_path, env=env) as demo:
        for role in ("Teacher", "Student", "Administrator"):
            visitor = build_opener(ProxyHandler({}), HTTPCookieProcessor())
            assert b"Sign out" in visitor.open(demo.link(role)).read()
        assert visitor.open(f"http://127.0.0.1:{port}/healthz").status == 200
        course = re.search(r"/courses/[0-9a-f-]{36}/", visitor.open(demo.link("Teacher")).read().decode())[0]
        this_week = visitor.open(f"http://127.0.0.1:{port}{course}week/").read().decode()
        assert all(words in this_week for words in ("chance to pass", "Needs attention (", "homework club"))
        assert b"Bootstrap" in visitor.open(f"http://127.0.0.1:{port}/static/vendor/bootstrap/bootstrap.min.css").read()
        wait_until(lambda: opened.exists() and opened.read_text().strip() == demo.link("Teacher"))
    assert (home / "eduadapt.sqlite3").read_text() == "the real site"


def test_the_demo_refuses_to_run_on_the_real_settings():
    with pytest.raises(CommandError, match="apart from the real data"):
        call_command("demo", port=free_port())
