import json
import secrets
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import psycopg

from benchmarks.site.processes import ROOT, environment, free_port, started
from benchmarks.site.servers import Site
from eduadapt.serving.children import THREADS


@contextmanager
def running_floor(folder: Path, beside: Site, students: int) -> Iterator[tuple[Site, dict[str, dict[str, str]]]]:
    """The floor on the same database server as a site, and by the address of each attempt, its student's cookies."""
    env = environment(folder, DJANGO_SETTINGS_MODULE="benchmarks.floor.settings", FLOOR_SECRET_KEY=secrets.token_hex())
    if url := beside.env.get("DATABASE_URL"):
        with psycopg.connect(url, autocommit=True) as connection:
            connection.execute("CREATE DATABASE floor")
        env["DATABASE_URL"] = f"{url.rpartition('/')[0]}/floor"
    seeding = [sys.executable, "-m", "benchmarks.floor.seeding", str(students)]
    attempts, port = json.loads(subprocess.check_output(seeding, env=env, cwd=ROOT)), free_port()
    command = [sys.executable, "-m", "granian", "--interface=wsgi", "--no-ws", f"--port={port}", "--workers=2"]
    command += [f"--blocking-threads={THREADS}", "--factory", "django.core.wsgi:get_wsgi_application"]
    with started(command, until="Started worker-2", env=env) as server:
        yield Site(env, port, server, postgresql=beside.postgresql), attempts
