"""Read a batch's files and fetch its links."""

import time
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import replace
from itertools import islice
from uuid import UUID

from django.conf import settings
from django.core.files.storage import default_storage

from eduadapt import limits
from eduadapt.jobs.running import JobError, Run
from eduadapt.jobs.services import request_job
from feedback.models import Batch, BatchItem
from feedback.queries.batches import READ_MANY
from feedback.services.batches import (
    FEW_ITEMS,
    PAUSE_SECONDS,
    State,
    delete_files,
    linked_documents,
    record,
    record_fetched,
)
from feedback.texts.addresses import address_key
from feedback.texts.entries import Entry
from feedback.texts.fetching import Page, fetch
from feedback.texts.problems import Problem, UnreadableError
from feedback.texts.reading import Reader

WRITTEN_AT_ONCE = 50
FETCHED_AT_ONCE = 8
# After this many links the job queues again, so that a long list of slow sites holds up no other work.
LINKS_PER_TURN = 24
ENDINGS = {"text/html": ".html", "application/xhtml+xml": ".html", "text/plain": ".txt", "text/markdown": ".md"}


def read_batch(run: Run) -> None:
    if batch := Batch.objects.select_related("library").filter(pk=UUID(run.subject)).first():
        with closing(Reader(settings.CODE_PAGE)) as reader:
            had_files = bool(batch.files)
            if had_files:
                _read_files(run, batch, reader)
            waiting = batch.items.filter(state=State.WAITING)
            if not had_files or waiting.count() <= FEW_ITEMS:
                _fetch_links(run, batch, reader, list(waiting[:LINKS_PER_TURN]))
        if waiting.exists():
            request_job(READ_MANY, run.subject)


@contextmanager
def _writing(run: Run, batch: Batch) -> Iterator[None]:
    with run.publishing():
        if not Batch.objects.select_for_update().filter(pk=batch.pk).exists():
            raise JobError("The batch was stopped.")
        yield


def _read_files(run: Run, batch: Batch, reader: Reader) -> None:
    # A second try goes on where the first one stopped.
    entries = islice(_entries(run, batch, reader), batch.items.count(), None)
    while some := list(islice(entries, WRITTEN_AT_ONCE)):
        with _writing(run, batch):
            record(batch, some)
        time.sleep(PAUSE_SECONDS)
    with _writing(run, batch):
        delete_files(batch)
        Batch.objects.filter(pk=batch.pk).update(files=[])


def _entries(run: Run, batch: Batch, reader: Reader) -> Iterator[Entry]:
    deadline, found, links = time.monotonic() + limits.MAX_BATCH_SECONDS, 0, 0
    # These do not count, so adding a long file of bookmarks again fetches the next of them.
    known = set(linked_documents(batch).values_list("address_key", flat=True))
    for number, (name, path) in enumerate(batch.files):
        with default_storage.open(path) as file:
            content = file.read()
        for entry in reader.read(name, content):
            run.report((number + reader.progress) / len(batch.files))
            is_to_fetch = bool(entry.address) and address_key(entry.address) not in known
            found, links = found + 1, links + is_to_fetch
            if found > limits.MAX_BATCH_DOCUMENTS or time.monotonic() > deadline:
                yield Entry(entry.name, problem=Problem.TOO_MANY)
                return
            if not is_to_fetch or links <= limits.MAX_BATCH_LINKS:
                yield entry
            elif links == limits.MAX_BATCH_LINKS + 1:
                yield Entry(entry.name, problem=Problem.TOO_MANY_LINKS)


def _fetch_links(run: Run, batch: Batch, reader: Reader, items: list[BatchItem]) -> None:
    total, done = batch.items.count(), batch.items.exclude(state=State.WAITING).count()
    with ThreadPoolExecutor(FETCHED_AT_ONCE) as pool:
        pages = [pool.submit(fetch, item.address) for item in items]
        for number, (item, page) in enumerate(zip(items, pages, strict=True)):
            run.report((done + number) / total)
            entry = read_page(reader, item, page)
            with _writing(run, batch):
                record_fetched(batch, item, entry)


def read_page(reader: Reader, item: BatchItem, fetched: Future[Page]) -> Entry:
    try:
        page = fetched.result()
    except UnreadableError as error:
        return Entry(item.name, problem=error.problem)
    # PDF and Word are told by their content. A link is one document, never an archive or more links.
    ending = ENDINGS.get(page.media_type, ".unknown")
    entry = next(reader.read(f"page{ending}", page.content, charset=page.charset, title=item.name, is_packed=True))
    return entry if entry.text or entry.problem else replace(entry, problem=Problem.UNKNOWN_FORMAT)
