"""Each release's stored data set opens whole in this one. `make_data_set.py` adds a release."""

import json
import time
from datetime import datetime, timedelta
from unittest import mock

import pytest
from django.apps import apps
from django.utils import timezone

from benchmarks.site.contents import contents_of
from tests.backups.sites import inside, run
from tests.processes import environment
from tests.upgrade import observations

RELEASES = sorted(observations.FOLDER.glob("*.zip"), key=lambda file: tuple(map(int, file.stem.split("."))))
# Each "table.column" that a migration has since changed or dropped on purpose. That migration needs a test of its own.
MIGRATED = set()


@pytest.fixture(params=RELEASES, ids=lambda file: file.stem)
def file(request, django_db_blocker):
    with django_db_blocker.unblock():
        yield request.param


def opened_whole(file, env):
    noted = json.loads(file.with_suffix(".json").read_text())
    run(env, "restore", file)
    found = observations.digests(contents_of(env))
    assert {name for name, digest in noted["digests"].items() if found.get(name) != digest} - MIGRATED == set()
    with inside(env):
        assert observations.answers() == noted["answers"]
        predicted = observations.predictions()
    for kind, numbers in noted["predictions"].items():
        assert predicted[kind] == pytest.approx(numbers, abs=1e-3), kind
    return noted


def test_on_sqlite_its_rows_files_models_and_pages_are_all_there(file, tmp_path):
    env = environment(tmp_path)
    noted = opened_whole(file, env)
    # Uploads and links expire, so the pages are opened on the day that it was made.
    age, now, seconds = timezone.now() - datetime.fromisoformat(noted["made_at"]), timezone.now, time.time
    with (
        inside(env),
        mock.patch("django.utils.timezone.now", lambda: now() - age),
        mock.patch("time.time", lambda: seconds() - age / timedelta(seconds=1)),
    ):
        statuses = observations.statuses(noted["pages"])
    assert len(statuses) > 100
    assert {path: status for path, status in statuses.items() if status != 200} == {}


def test_on_postgresql_its_rows_files_and_models_are_all_there(file, tmp_path, postgresql_url):
    opened_whole(file, environment(tmp_path, DATABASE_URL=postgresql_url))


def test_the_newest_data_set_has_rows_of_every_app():
    columns = json.loads(RELEASES[-1].with_suffix(".json").read_text())["digests"]
    filled = {column.partition(".")[0] for column in columns}.union(observations.GROWING)
    covered = {model._meta.app_label for model in apps.get_models() if model._meta.db_table in filled}
    assert {model._meta.app_label for model in apps.get_models()} - covered == set()
