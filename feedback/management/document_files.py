"""DOCUMENTS, as the commands that run the reading models take it."""

from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from django.conf import settings
from django.utils.translation import gettext as _

from eduadapt import limits
from eduadapt.management.file_commands import read_file
from eduadapt.tables import PROBLEMS_LISTED, TableError, problem, quoted
from eduadapt.tables.errors import refusal
from eduadapt.tables.text import decode
from feedback.queries.batches import explain
from feedback.texts.lines import line_record, numbered_lines
from feedback.texts.plain import one_line
from feedback.texts.problems import UnreadableError
from feedback.texts.reading import CLUTTER, Reader, gunzip


def read_documents(path: str, notes: list[str]) -> dict[str, str]:
    """Each document's plain text by its id, in the file's order, from JSON Lines or from a folder of documents.

    What was left out is added to `notes`. Raises TableError or CommandError, which FileCommand prints.
    """
    documents = dict(_in_folder(Path(path), notes)) if Path(path).is_dir() else _in_lines(path)
    if not documents:
        raise TableError([problem(path, _("It holds no documents that can be read.")), *notes])
    return documents


def _content(path: str) -> bytes:
    # As much as the site takes in one archive.
    content = read_file(path, limits.MAX_UNPACKED_BYTES)
    if len(content) > limits.MAX_UNPACKED_BYTES:
        size = limits.MAX_UNPACKED_BYTES // limits.MEGABYTE
        raise refusal(path, _("It is larger than %(size)d MB.") % {"size": size})
    return content


def _in_folder(folder: Path, notes: list[str]) -> Iterator[tuple[str, str]]:
    names = sorted(each.relative_to(folder).as_posix() for each in folder.rglob("*") if each.is_file())
    with closing(Reader(settings.CODE_PAGE)) as reader:
        for name in (each for each in names if not CLUTTER.search(each)):
            for entry in reader.read(name, _content(str(folder / name))):
                # Two archives may each hold a file of one name.
                key = one_line(entry.name if entry.name.startswith(name) else f"{name}/{entry.name}")
                if entry.text:
                    yield key, f"{entry.text.title}\n\n{entry.text.body}"
                else:
                    cause = explain(entry.problem) if entry.problem else _("Commands fetch no links.")
                    notes.append(problem(key, _("Left out. %(cause)s") % {"cause": cause}))


def _in_lines(path: str) -> dict[str, str]:
    try:
        source = decode(gunzip(_content(path), limits.MAX_UNPACKED_BYTES)) or ""
    except UnreadableError as error:
        raise refusal(path, explain(error.problem)) from error
    if source.strip() and not source.lstrip().startswith("{"):
        raise refusal(path, _("This is neither a folder nor JSON Lines, which has one {…} object on each line."))
    documents: dict[str, str] = {}
    problems = []
    for row, line in numbered_lines(source):
        try:
            name, text = _id_and_text(line[0])
            if documents.setdefault(name, text) != text:
                raise ValueError(_("An earlier row has the id %(id)s, with another text.") % {"id": quoted(name)})
        except (ValueError, UnreadableError) as error:
            cause = explain(error.problem) if isinstance(error, UnreadableError) else str(error)
            problems.append(problem(path, cause, row=row))
            if len(problems) >= PROBLEMS_LISTED:
                break
    if problems:
        raise TableError(problems)
    return documents


def _id_and_text(line: str) -> tuple[str, str]:
    record = line_record(line)
    if not isinstance(name := record.get("id"), str) or not one_line(name):
        raise ValueError(_("This document has no “id”."))
    return one_line(name), record["text"]
