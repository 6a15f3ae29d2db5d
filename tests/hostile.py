"""Names that would be markup or a formula if they did not stay text, and values that no form expects."""

import csv
import io
import json
import mimetypes
import re
import sys
import zipfile

import lxml.html
from django.apps import apps
from django.db import models

HOSTILE = "=1\"' evil <evil>\r\n"
SHOWN = "&lt;evil&gt;"
OUR_PACKAGES = ("eduadapt", "assessment", "sequences", "curricula", "feedback")
NAMES = {"name", "title", "filename", "listed_name", "label"}
# These hold words too, but in a syntax that their forms check.
NOT_FREE_TEXT = {"time_zone", "prerequisites", "corequisites", "together", "condition"}
WORDS = re.compile(r"[A-Z][a-z]|\w\S* [a-z\d]")
DISPOSITION = re.compile(r"""(attachment|inline)(; filename="[^"\\/\r\n]+"|; filename\*=utf-8''[\w%.~-]+)?""")


def _hostile(value):
    """The same words always change in the same way, so records that name each other still do."""
    if isinstance(value, dict):
        return {_hostile(key): each if key in NOT_FREE_TEXT else _hostile(each) for key, each in value.items()}
    if isinstance(value, list):
        return list(map(_hostile, value))
    return HOSTILE + value if isinstance(value, str) and WORDS.match(value) else value


def make_every_name_hostile():
    """In every text and JSON column of every table, so that a new model needs no entry here."""
    for model in apps.get_models():
        if not model.__module__.startswith(OUR_PACKAGES):
            continue
        for field in model._meta.concrete_fields:
            is_text = isinstance(field, models.CharField | models.TextField | models.JSONField)
            if not is_text or field.choices or field.name in NOT_FREE_TEXT:
                continue
            for pk, old in model._base_manager.values_list("pk", field.name):
                # A stored file's name is the digest of its content.
                is_name = field.name in NAMES and old and not re.match(r"[\da-f]{32}", old)
                new = HOSTILE + old if is_name else _hostile(old)
                if new != old and len(new) <= (field.max_length or len(new)):
                    model._base_manager.filter(pk=pk).update(**{field.name: new})
    for module in [module for name, module in sys.modules.items() if name.startswith(OUR_PACKAGES)]:
        for each in list(vars(module).values()):
            if hasattr(type(each), "cache_clear"):
                each.cache_clear()


def faults_of(response):
    """Where a hostile name has become something other than text, in a page, its drawings, a header or a file."""
    if response.status_code >= 500:
        return [f"fails: {response.exc_info and response.exc_info[1]!r}"]
    if not DISPOSITION.fullmatch(disposition := response.get("Content-Disposition", "inline")):
        return [f"file name: {disposition}"]
    return list(_faults_in(response.get("Content-Type", "").partition(";")[0], response.getvalue()))


def _faults_in(kind, content):
    if kind in ("text/html", "image/svg+xml", "application/xml", "text/xml") and content.strip():
        page = lxml.html.fromstring(re.sub(rb"(?s)<!\[CDATA\[.*?]]>", b"", content))
        # A workbook keeps its formulas in elements named f.
        for element in page.xpath("//evil | //*[@evil] | //script[contains(., 'evil')] | //f"):
            yield f"markup: {lxml.html.tostring(element.getparent())[:200]}"
    elif kind == "text/csv":
        rows = csv.reader(io.StringIO(content.decode("utf-8-sig"), newline=""))
        yield from (f"formula: {cell}" for row in rows for cell in row if cell.lstrip().startswith("="))
    elif kind == "application/json":
        json.loads(content)
    elif content.startswith(b"PK"):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            for name in archive.namelist():
                yield from [f"file name: {name}"] if re.search(r'[<>"\r\n]', name) else []
                yield from _faults_in(mimetypes.guess_type(name)[0], archive.read(name))
