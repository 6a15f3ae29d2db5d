"""Real servers, each private to the test run, on free loopback ports."""

import shutil
import subprocess
from uuid import uuid4

import psycopg
import pytest
from django.conf import settings

from benchmarks.site import servers
from tests.ports import free_port
from tests.processes import EDUADAPT, environment, skipped_if_not_installed


def suite_is_on_postgresql():
    return settings.DATABASES["default"]["ENGINE"].endswith("postgresql")


@pytest.fixture(scope="session")
def postgresql():
    """The server's address, without a database's name."""
    port = settings.DATABASES["default"]["PORT"] if suite_is_on_postgresql() else free_port()
    with skipped_if_not_installed(), servers.postgresql_server(port, fsync=False) as server:
        yield server.url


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


@pytest.fixture
def redis_url(tmp_path):
    with skipped_if_not_installed(), servers.redis_server(free_port(), tmp_path) as server:
        yield server.url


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
    with servers.serving(site_environment) as site:
        yield site
