"""Whole sites inside the test's own process, which saves starting Django for each command."""

import json
import sqlite3
from contextlib import closing, contextmanager
from io import StringIO
from pathlib import Path
from unittest import mock
from zipfile import ZipFile

from django.contrib.contenttypes.models import ContentType
from django.core.management import call_command
from django.db import connections
from django.db.utils import ConnectionHandler
from django.test import override_settings
from django.utils.functional import SimpleLazyObject

from eduadapt.home import secret_key
from eduadapt.settings import environment
from eduadapt.settings.databases import database


@contextmanager
def inside(env):
    """Act as a process that was started with this environment. The caller unblocks the database."""
    home, usual = Path(env["EDUADAPT_HOME"]), connections["default"]
    key = env.get("EDUADAPT_SECRET_KEY") or SimpleLazyObject(lambda: secret_key(home))
    own = ConnectionHandler({"default": database(env.get("DATABASE_URL", ""), home)})["default"]
    with (
        override_settings(EDUADAPT_HOME=home, MEDIA_ROOT=home / "media", SECRET_KEY=key),
        mock.patch.dict(environment.env, env, clear=True),
    ):
        connections["default"] = own
        ContentType.objects.clear_cache()
        try:
            yield
        finally:
            own.close()
            connections["default"] = usual
            ContentType.objects.clear_cache()


def run(env, *arguments):
    """Return what the command printed."""
    with inside(env):
        call_command(*arguments, stdout=(printed := StringIO()))
    return printed.getvalue()


def execute(env, script):
    with closing(sqlite3.connect(f"{env['EDUADAPT_HOME']}/eduadapt.sqlite3")) as database:
        database.executescript(script)


def edited(file, target, change):
    """A well-formed copy of a backup. `change` takes the manifest and the members' bytes by name."""
    with ZipFile(file) as source, ZipFile(target, "w") as archive:
        members = {name: source.read(name) for name in source.namelist()}
        manifest = json.loads(members.pop("eduadapt.json"))
        change(manifest, members)
        for name, content in {**members, "eduadapt.json": json.dumps(manifest)}.items():
            archive.writestr(name, content)
    return target
