"""Real servers, each private to the test run, on free loopback ports."""

import os
import shutil
import signal
import subprocess
import tempfile
from contextlib import ExitStack, contextmanager
from pathlib import Path
from types import SimpleNamespace
from uuid import uuid4

import psycopg
import pytest
from django.conf import settings

from tests.ports import free_port
from tests.processes import EDUADAPT, RUNNING, WORKER, environment, find_program, started


def suite_is_on_postgresql():
    return settings.DATABASES["default"]["ENGINE"].endswith("postgresql")


@pytest.fixture(scope="session")
def postgresql():
    """The server's address, without a database's name."""
    initdb = find_program("initdb", folders=Path("/usr/lib/postgresql").glob("*/bin"))
    port = settings.DATABASES["default"]["PORT"] if suite_is_on_postgresql() else free_port()
    # PostgreSQL refuses to run as root, and another user cannot enter pytest's own folders.
    user = "nobody" if os.geteuid() == 0 else None
    with tempfile.TemporaryDirectory(prefix="eduadapt-postgresql-") as folder:
        if user:
            shutil.chown(folder, user)
        options = {"cwd": folder, "user": user, "env": {**os.environ, "LC_ALL": "C"}}
        setup = [initdb, "-D", folder, "-U", "postgres", "--auth=trust", "--encoding=UTF8", "--no-sync"]
        subprocess.run(setup, check=True, stdout=subprocess.DEVNULL, **options)
        server = [Path(initdb).with_name("postgres"), "-D", folder, "-h", "127.0.0.1", "-p", str(port), "-k", "", "-F"]
        with started(server, until="ready to accept connections", stop_with=signal.SIGINT, **options):
            yield f"postgres://postgres@127.0.0.1:{port}"


@pytest.fixture(scope="session")
def django_db_modify_db_settings(request, django_db_modify_db_settings_parallel_suffix):
    if suite_is_on_postgresql():
        request.getfixturevalue("postgresql")


@pytest.fixture
def postgresql_url(postgresql):
    """An empty database."""
    name = f"site_{uuid4().hex}"
    with psycopg.connect(f"{postgresql}/postgres", autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
    return f"{postgresql}/{name}"


@contextmanager
def redis_server(port, folder):
    command = [find_program("redis-server"), "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
    with started(command, until="Ready to accept connections", cwd=folder):
        yield f"redis://127.0.0.1:{port}/0"


@pytest.fixture
def redis_url(tmp_path):
    with redis_server(free_port(), tmp_path) as url:
        yield url


@pytest.fixture(scope="session")
def migrated_home(tmp_path_factory):
    home = tmp_path_factory.mktemp("migrated") / "home"
    subprocess.run([*EDUADAPT, "migrate"], env=environment(home), check=True)
    return home


@pytest.fixture
def ready_home(migrated_home, tmp_path):
    """Copying is quicker than migrating."""
    return shutil.copytree(migrated_home, tmp_path / "home")


@pytest.fixture(params=["embedded", "postgresql-redis"])
def site_environment(request, tmp_path):
    if request.param == "embedded":
        return environment(request.getfixturevalue("ready_home"))
    database, redis = request.getfixturevalue("postgresql_url"), request.getfixturevalue("redis_url")
    return environment(tmp_path / "home", DATABASE_URL=database, REDIS_URL=redis)


@pytest.fixture
def site(site_environment):
    """A new site as an administrator starts it: `eduadapt serve` and, with Redis, a stock Celery worker."""
    port = free_port()
    with ExitStack() as stack:
        command = [*EDUADAPT, "serve", "--port", str(port), "--processes", "2"]
        server = stack.enter_context(started(command, until=RUNNING, env=site_environment))
        if "REDIS_URL" in site_environment:
            stack.enter_context(started([*WORKER, "--concurrency=2"], env=site_environment))
        setup_link = server.link("Create the first administrator")
        yield SimpleNamespace(url=f"http://127.0.0.1:{port}", setup_link=setup_link, server=server)
