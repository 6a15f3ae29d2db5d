import shutil

import pytest

from tests.backups.sites import execute, run
from tests.processes import environment
from tests.upgrade.observations import FOLDER

# Values that a careless copy would round, trim, reformat or mistake for nothing.
AWKWARD = """
    UPDATE assessment_mark SET points = 0.1 + 0.2, created_at = '2024-03-31 01:59:59.000001',
        comment = 'a' || char(9, 10, 13) || '\\N "Žiga" 😀 ''', criteria = 'null' WHERE id = 1;
    UPDATE assessment_mark SET points = 9e999, criteria = '{"a": [1e-300, 12345678901234567890, "\\\\", 1.0]}'
        WHERE id = 2;
    UPDATE assessment_mark SET points = 5e-324, created_at = '0999-01-01 00:00:00', criteria = '7' WHERE id = 3;
    UPDATE sqlite_sequence SET seq = 5000000000 WHERE name = 'assessment_mark';
"""


@pytest.fixture(autouse=True)
def unblocked(django_db_blocker):
    """These tests open databases of their own, and never the suite's."""
    with django_db_blocker.unblock():
        yield


@pytest.fixture(scope="session")
def original(tmp_path_factory, django_db_blocker):
    """A site with rows of every app, which no test changes."""
    env = environment(tmp_path_factory.mktemp("original"))
    with django_db_blocker.unblock():
        run(env, "restore", max(FOLDER.glob("*.zip")))
    execute(env, AWKWARD)
    return env


@pytest.fixture(scope="session")
def backup(original, tmp_path_factory, django_db_blocker):
    file = tmp_path_factory.mktemp("backups") / "monday.zip"
    with django_db_blocker.unblock():
        run(original, "backup", file)
    return file


@pytest.fixture
def copy(original, tmp_path):
    return environment(shutil.copytree(original["EDUADAPT_HOME"], tmp_path / "copy"))
