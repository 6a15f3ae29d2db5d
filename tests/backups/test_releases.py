"""Meeting another release: the next one is this one with a migration more."""

import sys
from contextlib import contextmanager
from pathlib import Path
from unittest import mock

import pytest
from django.core.management import CommandError
from django.db.migrations.loader import MigrationLoader

import eduadapt.jobs.migrations
from benchmarks.site.contents import contents_of
from eduadapt.backups.upgrading import bring_up_to_date
from tests.backups.sites import execute, inside, run
from tests.ports import free_port
from tests.processes import EDUADAPT, RUNNING, environment, started

NEXT = """
from django.db import migrations, models

class Migration(migrations.Migration):
    dependencies = {latest}
    operations = [
        migrations.AddField("job", "urgency", models.IntegerField(default=3)),
        migrations.RunSQL("UPDATE assessment_mark SET attempt_id = attempt_id; {also}"),
        migrations.RunSQL("ALTER TABLE assessment_mark ADD COLUMN moderated integer"),
    ]
"""


@contextmanager
def next_release(folder, also=""):
    (folder / "9999_next.py").write_text(NEXT.format(latest=MigrationLoader(None).graph.leaf_nodes("jobs"), also=also))
    package = eduadapt.jobs.migrations
    # Django reloads the package, which would undo a longer path.
    with (
        mock.patch.object(package, "__path__", [*package.__path__, str(folder)]),
        mock.patch("django.db.migrations.loader.reload"),
    ):
        yield
    sys.modules.pop(f"{package.__name__}.9999_next", None)


def assert_upgraded(env, original):
    found, before = contents_of(env), contents_of(original)
    assert found.differences(before) == ["assessment_mark", "django_migrations", "jobs_job"]
    assert found.tables["jobs_job"] == {key: row | {"urgency": 3} for key, row in before.tables["jobs_job"].items()}


def test_an_older_backup_is_loaded_as_it_was_and_then_migrated(original, backup, postgresql_url, tmp_path):
    env = environment(tmp_path / "home", DATABASE_URL=postgresql_url)
    with next_release(tmp_path):
        run(env, "restore", backup)
    assert_upgraded(env, original)


def test_an_upgrade_first_makes_a_backup_that_the_earlier_release_can_restore(original, copy, tmp_path):
    (folder := tmp_path / "copy" / "backups").mkdir()
    for name in ("mine", "before-upgrade-2001", "before-upgrade-2002", "before-upgrade-2003"):
        (folder / f"{name}.zip").touch()
    said = []
    with next_release(tmp_path), inside(copy):
        bring_up_to_date(said.append)
        bring_up_to_date(said.append)
    assert_upgraded(copy, original)
    [file] = [Path(line.removeprefix("Backed up before upgrading: ")) for line in said]
    assert {path.stem for path in folder.iterdir()} == {"mine", "before-upgrade-2002", "before-upgrade-2003", file.stem}

    with inside(copy), pytest.raises(CommandError, match=r"newer release.*jobs\.9999_next"):
        bring_up_to_date(said.append)
    run(copy, "restore", file, "--overwrite")
    assert contents_of(copy) == contents_of(original)


def test_an_upgrade_that_fails_leaves_the_database_as_it_was(original, copy, tmp_path):
    with next_release(tmp_path, "SELECT missing"), inside(copy), pytest.raises(CommandError, match="it is unchanged"):
        bring_up_to_date(print)
    assert contents_of(copy) == contents_of(original)


def test_serve_refuses_a_newer_database(copy):
    execute(copy, "INSERT INTO django_migrations VALUES (9999, 'later', '0001_initial', '2040-01-01 00:00:00')")
    with started([*EDUADAPT, "serve", "--port", str(free_port())], env=copy) as server:
        assert server.process.wait(60) == 1
        assert "The database was made by a newer release" in server.output


def test_a_restored_site_serves_with_no_upgrade_and_is_not_restored_over_while_it_runs(backup, copy, tmp_path):
    # With Redis named, it has no worker, and so no connection to be noticed by.
    env = copy | {"REDIS_URL": f"redis://127.0.0.1:{free_port()}"}
    command = [*EDUADAPT, "serve", "--port", str(free_port()), "--processes=1"]
    with started(command, until=RUNNING, env=env), pytest.raises(CommandError, match="using this data"):
        run(copy, "restore", backup, "--overwrite")
    assert not (tmp_path / "copy" / "backups").exists()
