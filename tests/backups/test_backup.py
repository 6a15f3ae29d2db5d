import errno
import stat
import tracemalloc
from pathlib import Path
from zipfile import ZipFile

import psycopg
import pytest
from django.apps import apps
from django.core.management import CommandError

from benchmarks.site.contents import contents_of
from eduadapt.backups import media, rows
from tests.backups.sites import execute, run
from tests.processes import environment

# What `rows` is known to carry. A new kind of field needs a look there, and a row in the upgrade data set.
CARRIED = {"Auto", "BigAuto", "BigInteger", "Binary", "Boolean", "Char", "Date", "DateTime", "Float", "Integer", "JSON"}
CARRIED |= {"PositiveBigInteger", "PositiveInteger", "PositiveSmallInteger", "Slug", "SmallInteger", "Text", "UUID"}


def before_first_call(monkeypatch, module, name, action):
    real = getattr(module, name)

    def once(*arguments):
        monkeypatch.setattr(module, name, real)
        action()
        return real(*arguments)

    monkeypatch.setattr(module, name, once)


def test_every_kind_of_field_is_one_that_a_backup_carries():
    fields = (field for model in apps.get_models() for field in model._meta.concrete_fields if not field.is_relation)
    assert {field.get_internal_type().removesuffix("Field") for field in fields} <= CARRIED


def test_a_site_goes_to_postgresql_and_back_unchanged_by_writes_during_its_backups(
    copy, postgresql_url, tmp_path, monkeypatch
):
    # On the same machine, so the media and the key are there already.
    moved, back = copy | {"DATABASE_URL": postgresql_url}, environment(tmp_path / "back")
    expected, file = contents_of(copy), tmp_path / "move.zip"
    write = "UPDATE assessment_mark SET comment = 'meanwhile'; DELETE FROM django_session"

    def write_on_postgresql():
        with psycopg.connect(postgresql_url, options="-c lock_timeout=1s") as database:
            database.execute(write)

    for source, target, meanwhile in ((copy, moved, lambda: execute(copy, write)), (moved, back, write_on_postgresql)):
        before_first_call(monkeypatch, rows, "write_rows", meanwhile)
        run(source, "backup", file)
        assert contents_of(source).differences(expected) == ["assessment_mark", "django_session"]
        run(target, "restore", file)
        found = contents_of(target)
        assert (found.differences(expected), found.counters) == ([], expected.counters)
    assert expected.files
    assert expected.counters["assessment_mark"] == 5_000_000_000
    assert len({Path(each["EDUADAPT_HOME"], "secret-key").read_text() for each in (copy, back)}) == 1
    assert {stat.S_IMODE(path.stat().st_mode) for path in (file, *(tmp_path / "back").glob("[es]*"))} == {0o600}


def test_a_full_disk_leaves_the_last_backup_and_no_other_file(original, backup, tmp_path, monkeypatch):
    def fill():
        raise OSError(errno.ENOSPC, "No space left on device")

    (file := tmp_path / "nightly.zip").write_bytes(backup.read_bytes())
    before_first_call(monkeypatch, rows, "write_rows", fill)
    with pytest.raises(CommandError, match="No space left"):
        run(original, "backup", file)
    assert (list(tmp_path.iterdir()), file.read_bytes()) == ([file], backup.read_bytes())


def test_it_starts_again_when_a_file_and_its_row_go_before_the_file_is_copied(copy, tmp_path, monkeypatch):
    def remove_attachments():
        execute(copy, "DELETE FROM sequences_unitfile")
        next(path for path in (tmp_path / "copy" / "media").rglob("*") if path.is_file()).unlink()

    before_first_call(monkeypatch, media, "write_media", remove_attachments)
    run(copy, "backup", tmp_path / "file.zip")
    assert ZipFile(tmp_path / "file.zip").read("tables/sequences_unitfile.jsonl") == b""


def test_rows_and_files_are_streamed(copy, tmp_path, monkeypatch):
    """20 MB of each. Only the copying is traced, since tracing Django's models is slow."""
    execute(
        copy,
        """WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT 200)
           INSERT INTO django_session SELECT i, hex(zeroblob(50000)), '2000-01-01 00:00:00' FROM n""",
    )
    (tmp_path / "copy" / "media" / "long-recording").write_bytes(bytes(20_000_000))
    peaks = {}

    def trace(module, name):
        def traced(*arguments, real=getattr(module, name)):  # noqa: B008
            tracemalloc.start()
            try:
                return real(*arguments)
            finally:
                peaks[name] = max(peaks.get(name, 0), tracemalloc.get_traced_memory()[1])
                tracemalloc.stop()

        monkeypatch.setattr(module, name, traced)

    for module, name in ((rows, "write_rows"), (rows, "load_rows"), (media, "write_media"), (media, "_store")):
        trace(module, name)
    run(copy, "backup", tmp_path / "file.zip")
    run(environment(tmp_path / "new"), "restore", tmp_path / "file.zip")
    assert len(peaks) == 4
    assert max(peaks.values()) < 4_000_000


@pytest.mark.parametrize(
    ("name", "words"),
    [("eduadapt.sqlite3", "is not a backup"), (".", "is not a backup"), ("media/a.zip", "cannot go in the media")],
)
def test_it_never_replaces_or_fills_the_data(copy, tmp_path, name, words):
    with pytest.raises(CommandError, match=words):
        run(copy, "backup", tmp_path / "copy" / name)


def test_a_wrong_data_folder_is_no_empty_backup(tmp_path):
    with pytest.raises(CommandError, match="no site here"):
        run(environment(tmp_path / "mistyped"), "backup", tmp_path / "file.zip")
    assert not list(tmp_path.iterdir())
