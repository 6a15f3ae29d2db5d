"""Read, import, undo and tally transcripts."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from uuid import UUID

from django.core.files.storage import default_storage

from curricula.models import Programme, TranscriptImport
from curricula.queries.transcript_imports import read_import
from curricula.services import standings
from curricula.services.transcripts import erase_drafts, work_out_preview, write_import
from curricula.services.undoing import undo
from eduadapt.jobs.running import Run
from eduadapt.tables import TableError

# Of an import's whole job.
READING_SHARE = 0.4


@contextmanager
def _collecting_rarely() -> Iterator[None]:
    """Millions of lines hold no cycles, and searching them for some would take a third of the time."""
    usual = gc.get_threshold()
    gc.set_threshold(100_000)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


@_collecting_rarely()
def preview(run: Run) -> None:
    if record := TranscriptImport.objects.filter(pk=UUID(run.subject), preview__isnull=True, problems=[]).first():
        work_out_preview(record, run.report)
        with run.publishing():
            record.save(update_fields=["preview", "problems"])


@_collecting_rarely()
def import_transcripts(run: Run) -> None:
    if not (programme := Programme.objects.filter(pk=UUID(run.subject)).first()):
        return
    imports = TranscriptImport.objects.filter(programme=programme).select_related("programme")
    waiting = imports.filter(published_at=None).exclude(confirmed_at=None)
    while True:
        # Fetched first, so that it is never built on an import whose undoing was asked for before it.
        record = waiting.order_by("confirmed_at").first()
        for undone in imports.exclude(undone_at=None).order_by("-published_at"):
            undo(undone, run.publishing)
        erase_drafts(programme, run.publishing)
        if record is None:
            return
        try:
            write_import(
                record,
                read_import(record),
                run.publishing,
                lambda done: run.report(READING_SHARE + (1 - READING_SHARE) * done),
            )
        except TableError as error:
            with run.publishing():
                waiting.filter(pk=record.pk).update(confirmed_at=None, preview=None, problems=error.problems)
        default_storage.delete(record.path)


@_collecting_rarely()
def tally(run: Run) -> None:
    if programme := Programme.objects.filter(pk=UUID(run.subject)).first():
        standings.tally(programme, run.publishing)
