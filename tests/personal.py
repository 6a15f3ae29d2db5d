"""Plant a recognisable person in every app, and look for them everywhere."""

import io
import json
from itertools import count
from pathlib import Path
from uuid import uuid4
from zipfile import ZipFile

from django.apps import apps
from django.conf import settings
from django.db import connection, models
from django.urls import reverse
from django.utils import timezone

from eduadapt.accounts.personal.people import Person
from eduadapt.accounts.personal.rows import cascades, declared, relations, rows_of

_numbers = count()


def download(client, user, person=None):
    """Their own export or, with `person`, an administrator's: its JSON and its page."""
    client.force_login(user)
    response = client.post(f"{person.get_absolute_url()}export/" if person else reverse("personal:own"))
    with ZipFile(io.BytesIO(response.content)) as archive:
        return archive.read("data.json").decode(), archive.read("data.html").decode()


def records(text, model):
    return [row for each in json.loads(text)["sections"] if each["model"] == model for row in each["records"]]


def erase(client, administrator, row):
    client.force_login(administrator)
    return client.post(Person.of(row).get_absolute_url(), {"confirmed": "on"}, follow=True)


def make_row(model, mark, **given):
    """A row of any model. Each text is unique and starts with `mark`."""
    for field in model._meta.concrete_fields:
        if field.name in given or field.auto_created:
            continue
        if field.choices:
            given[field.name] = field.flatchoices[0][0]
        elif isinstance(field, models.CharField | models.TextField):
            given[field.name] = f"{mark}{next(_numbers)}z"[: field.max_length]
        elif field.null or field.has_default():
            continue
        elif field.is_relation:
            target = field.related_model
            given[field.name] = target._base_manager.first() or make_row(target, "other")
        else:
            given[field.name] = next(value for kind, value in _fillers() if isinstance(field, kind))
    return model._base_manager.bulk_create([model(**given)])[0]


def _fillers():
    now = timezone.now()
    yield from ((models.DateTimeField, now), (models.DateField, now.date()), (models.UUIDField, uuid4()))
    yield from ((models.JSONField, {}), (models.BinaryField, b""), (models.Field, 1))


def fill_gaps(person, mark):
    """Give them a row of each model that has none, so that a new model is tested unasked. Return the texts."""
    shown, secret = [], []

    def theirs(model):
        if row := rows_of(person, model).first():
            return row
        personal = declared()[model]
        if not (owners := [each for each in relations(model, personal.by) if cascades(each) or personal.also]):
            return None
        row = make_row(model, mark, **{owners[0].name: theirs(owners[0].related_model)})
        for name, value in vars(row).items():
            if isinstance(value, str) and value.startswith(mark):
                (secret if name in personal.secret.split() else shown).append(value)
        return row

    for model in declared():
        theirs(model)
    return shown, secret


def snapshot():
    """Every row, by its model's label and its id."""
    return {
        (model._meta.label, row[model._meta.pk.attname]): row
        for model in apps.get_models(include_auto_created=True)
        for row in model._base_manager.values()
    }


def traces(*marks):
    """The tables, including those that no model knows, and the stored files that hold any of these."""
    marks, places = [str(mark).lower().encode() for mark in marks], {}
    with connection.cursor() as cursor:
        for table in connection.introspection.table_names():
            cursor.execute(f"SELECT * FROM {connection.ops.quote_name(table)}")
            cells = (cell for row in cursor.fetchall() for cell in row)
            places[table] = b" ".join(
                bytes(cell) if isinstance(cell, bytes | memoryview) else str(cell).encode() for cell in cells
            )
    files = (path for path in Path(settings.MEDIA_ROOT).rglob("*") if path.is_file())
    places |= {f"file {path.parent.name}": path.read_bytes() for path in files if _holds(path.read_bytes(), marks)}
    return {place for place, content in places.items() if _holds(content, marks)}


def _holds(content, marks):
    content = content.lower()
    return any(mark in content for mark in marks)
