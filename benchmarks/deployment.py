"""Run the files in deploy/ on loopback, and time short jobs while every worker trains topics.

    python -m benchmarks.deployment

It needs nginx, openssl, PostgreSQL and Redis. The units' commands are run from this checkout, not by systemd.
"""

import os
import re
import secrets
import shlex
import ssl
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from http.client import HTTPSConnection
from pathlib import Path
from random import Random

import django
from django.urls import reverse
from wordfreq import top_n_list

from benchmarks.site.processes import (
    EDUADAPT,
    ROOT,
    RUNNING,
    Program,
    environment,
    find_program,
    free_port,
    started,
    wait_until,
)
from benchmarks.site.servers import postgresql_server, redis_server

DEPLOY = ROOT / "deploy"
# One more than the two workers have places for, so that a training also waits.
LIBRARIES, DOCUMENTS = 3, 300
CODE = "PRIVATECODE"


def unit_command(name: str) -> list[str]:
    line = re.findall(r"^ExecStart=(.*)", (DEPLOY / f"eduadapt-{name}.service").read_text(), re.MULTILINE)[0]
    program, *arguments = shlex.split(line)
    return [*map(str, EDUADAPT if program.endswith("eduadapt") else [sys.executable, "-m", "celery"]), *arguments]


def nginx_command(folder: Path, port: int, upstreams: list[int]) -> list[str]:
    """Only the name, the ports and the paths differ from the shipped file."""
    certificate = "req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -keyout privkey.pem -out fullchain.pem"
    subprocess.run(["openssl", *certificate.split()], cwd=folder, check=True, capture_output=True)
    text = (DEPLOY / "nginx.conf").read_text()
    for shipped, ours in {
        "server 127.0.0.1:8000;": " ".join(f"server 127.0.0.1:{each};" for each in upstreams),
        "listen 80": f"listen 127.0.0.1:{free_port()}",
        "listen 443": f"listen 127.0.0.1:{port}",
        "/etc/letsencrypt/live/learn.example.org": str(folder),
        "/var/log/nginx": str(folder),
        "learn.example.org": "localhost",
    }.items():
        text = text.replace(shipped, ours)
    (folder / "nginx.conf").write_text(f"daemon off; pid {folder}/nginx.pid; events {{}} http {{ {text} }}")
    return [find_program("nginx", folders=[Path("/usr/sbin")]), "-e", "stderr", "-c", str(folder / "nginx.conf")]


def status(folder: Path, port: int, path: str) -> int:
    """From an address of its own, and claiming another."""
    trust = ssl.create_default_context(cafile=folder / "fullchain.pem")
    connection = HTTPSConnection("localhost", port, context=trust, source_address=("127.0.0.9", 0), timeout=60)
    connection.request("GET", path, headers={"X-Forwarded-For": "192.0.2.1"})
    with connection.getresponse() as response:
        return response.status


def time_short_jobs() -> None:
    from django.db import transaction

    from eduadapt.courses.models import Course
    from eduadapt.jobs.models import Job
    from eduadapt.jobs.services import request_job
    from feedback.queries.learnt import TRAIN_TOPICS
    from feedback.services.documents import add_texts
    from feedback.services.libraries import course_library
    from feedback.texts.plain import from_plain

    chance, words = Random(0), top_n_list("en", 3000)[1000:]
    with transaction.atomic():
        for _ in range(LIBRARIES):
            library = course_library(Course.objects.create(title="Simulated course"))
            texts = (" ".join(chance.choices(words[at % 10 :: 10], k=300)) for at in range(DOCUMENTS))
            add_texts(library, [from_plain(text, title="Simulated text") for text in texts])
            Job.objects.filter(subject=str(library.pk)).update(kind=TRAIN_TOPICS)
    trainings = Job.objects.filter(kind=TRAIN_TOPICS)
    wait_until(lambda: trainings.filter(state="running").count() == 2, 300)
    waits = []
    while not trainings.exclude(finished_at=None).exists():
        job = Job.objects.filter(pk=request_job("jobs.prune", "timed").pk)
        done = wait_until(job.filter(state="done").first)
        waits.append(((done.finished_at or done.requested_at) - done.requested_at).total_seconds())
        time.sleep(0.5)
    print(f"{len(waits)} short jobs while both workers trained topics and a third training waited:")
    print(f"  median {statistics.median(waits):.2f} s, longest {max(waits):.2f} s from request to end")
    first = trainings.filter(state="done").earliest("finished_at")
    print(f"  the first training ended after {(first.finished_at or first.start_at) - first.start_at}")


def main() -> None:
    with ExitStack() as stack:
        folder, port = Path(stack.enter_context(tempfile.TemporaryDirectory())), free_port()
        shared = {
            "DATABASE_URL": stack.enter_context(postgresql_server(free_port())).url + "/postgres",
            "REDIS_URL": stack.enter_context(redis_server(free_port(), folder)).url,
            "EDUADAPT_URL": f"https://localhost:{port}",
            "EDUADAPT_SECRET_KEY": secrets.token_hex(32),
            "EDUADAPT_MEDIA": str(folder / "media"),
        }

        def machine(command: list[str]) -> Program:
            env = environment(folder / secrets.token_hex(4), **shared)
            return stack.enter_context(started(command, env=env))

        ports = [free_port(), free_port()]
        workers = [machine([*unit_command("worker"), "-c2", f"-nworker{at}", "-lINFO"]) for at in range(2)]
        servers = [machine([*unit_command("web"), f"--port={each}", "--processes=2"]) for each in ports]
        stack.enter_context(started(nginx_command(folder, port, ports)))
        for server in servers:
            server.wait_for(RUNNING)
        os.environ.update(shared, EDUADAPT_HOME=str(folder / "own"), DJANGO_SETTINGS_MODULE="eduadapt.settings")
        django.setup()
        from eduadapt.accounts.models import FailedTry

        status(folder, port, f"/join/{CODE}/")
        assert [each.address for each in FailedTry.objects.all()] == ["127.0.0.9"]
        print("The throttle has the client's own address.")
        servers[0].kill()
        assert {status(folder, port, f"{reverse('account_login')}?next={CODE}") for _ in range(4)} == {200}
        print("Pages are served over HTTPS with one of the two machines killed.")
        time_short_jobs()
        logs = [each.output for each in workers + servers] + [each.read_text() for each in folder.glob("*.log")]
        assert not any(secret in log for log in logs for secret in (CODE, shared["EDUADAPT_SECRET_KEY"], "topic #"))
        assert not any("Traceback" in log for log in logs)
        print("No log holds the code, the key or a topic's words.")


if __name__ == "__main__":
    main()
