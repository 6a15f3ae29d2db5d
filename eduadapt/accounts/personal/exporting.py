"""Write out all that is stored about a person."""

import io
import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from django.core.serializers.json import DjangoJSONEncoder
from django.db.models import BinaryField, DateField, Model, QuerySet
from django.db.models.query import EmptyQuerySet
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.html import escape, format_html, format_html_join
from django.utils.safestring import SafeString
from django.utils.text import capfirst
from django.utils.translation import gettext as _

from eduadapt.accounts.models import Learner, User
from eduadapt.accounts.personal.people import Person
from eduadapt.accounts.personal.rows import declared, rows_naming, rows_of
from eduadapt.accounts.services import audit

Record = dict[str, Any]


@dataclass(frozen=True)
class Section:
    model: str
    title: str
    records: list[Record]
    work_for_others: list[Record]


def title_of(model: type[Model]) -> str:
    return capfirst(str(declared()[model].title or model._meta.verbose_name_plural))


def work_of(person: Person, model: type[Model]) -> QuerySet[Any]:
    """What they did for others, which stays when they are erased."""
    work = rows_naming(person, model, declared()[model].by)
    return work if isinstance(work, EmptyQuerySet) else work.exclude(pk__in=rows_of(person, model))


def export(actor: User, person: Person, *, is_own: bool) -> bytes:
    """A zip file with the same records as a page and as JSON."""
    sections = [vars(each) for each in _sections(person, is_own=is_own)]
    text = json.dumps(
        {"person": str(person), "made_at": timezone.now(), "is_own": is_own, "sections": sections},
        cls=DjangoJSONEncoder,
        ensure_ascii=False,
        indent=1,
    )
    data, file = json.loads(text), io.BytesIO()
    for section in data["sections"]:
        section["records"], section["work_for_others"] = _html(section["records"]), _html(section["work_for_others"])
    with ZipFile(file, "w", ZIP_DEFLATED) as archive:
        archive.writestr("data.html", render_to_string("personal/export.html", data))
        archive.writestr("data.json", text)
    audit.record(actor, audit.Action.DATA_EXPORTED, [person.user or person.learner])
    return file.getvalue()


def _sections(person: Person, *, is_own: bool) -> Iterator[Section]:
    for model, personal in declared().items():
        theirs = rows_of(person, model) | rows_naming(person, model, personal.about)
        shown = theirs.filter(personal.shown(person)) if is_own and personal.shown else theirs
        records = list(_records(shown, is_own=is_own))
        work = [_outline(row) for row in work_of(person, model).order_by("pk")]
        # An empty section would tell a student that there is a note or a warning about them.
        if records or work:
            yield Section(model._meta.label, title_of(model), records, work)


def _records(rows: QuerySet[Any], *, is_own: bool) -> Iterator[Record]:
    """A relation gives the id of another record of the export, or else the thing's name. People are left out."""
    personal = declared()[rows.model]
    fields = [
        field
        for field in rows.model._meta.concrete_fields
        if field.name not in personal.secret.split()
        and field.related_model not in (User, Learner)
        and not isinstance(field, BinaryField)
    ]
    named = [field.name for field in fields if field.is_relation and field.name not in personal.by.split()]
    dates = [field.name for field in fields if isinstance(field, DateField) and not field.null]
    for row in rows.order_by(*dates[:1], "pk").prefetch_related(*named):
        record = {field.name: getattr(row, field.attname) for field in fields}
        record |= {name: str(getattr(row, name)) for name in named if record[name] is not None}
        yield record | (personal.describe(row, is_own) if personal.describe else {})


def _outline(row: Model) -> Record:
    """Only when it was and of what kind, since the rest is about somebody else."""
    if any(field.name in declared()[type(row)].by.split() for field in row._meta.many_to_many):
        return {"name": str(row)}
    fields = (field for field in row._meta.concrete_fields if isinstance(field, DateField) or field.choices)
    return {field.name: getattr(row, field.attname) for field in fields}


def _html(value: Any) -> SafeString:
    if isinstance(value, dict):
        pairs = (
            (capfirst(key.replace("_", " ")), each) for key, each in value.items() if each not in (None, "", [], {})
        )
        lines = format_html_join("", "<tr><th>{}</th><td>{}</td></tr>", ((key, _html(each)) for key, each in pairs))
        return format_html("<table>{}</table>", lines)
    if isinstance(value, list):
        separator = "" if value and isinstance(value[0], dict) else "; "
        return format_html_join(separator, "{}", ([_html(each)] for each in value))
    if isinstance(value, bool):
        return escape(_("yes") if value else _("no"))
    return escape("–" if value is None else value)
