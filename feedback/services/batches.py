"""Hand files and links to the worker, and record what becomes of each."""

import time
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from uuid import uuid4

from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import Q, QuerySet

from eduadapt import limits
from eduadapt.accounts.services.users import learner_of
from eduadapt.jobs.services import request_job
from feedback.models import Batch, BatchItem, Document
from feedback.queries.access import Access
from feedback.queries.batches import READ_FEW, READ_MANY
from feedback.services.documents import add_texts, remove_documents
from feedback.services.ratings import rate
from feedback.texts.addresses import address_key
from feedback.texts.entries import Entry, link
from feedback.texts.plain import TITLE_LENGTH, Text, one_line

State = BatchItem.State
# Up to these, a batch is a short job.
FEW_ITEMS = 5
FEW_BYTES = 2 * limits.MEGABYTE
REMOVED_AT_ONCE = 500
# SQLite keeps no queue of writers, so one that never paused would shut the students out.
PAUSE_SECONDS = 0.02


def add_files(access: Access, files: Sequence["File[bytes]"], tags: Sequence[str] = ()) -> Batch:
    stored = [[file.name or "", default_storage.save(f"reading/{uuid4()}", file)] for file in files]
    is_packed = any(name.lower().endswith((".zip", ".gz")) for name, _ in stored)
    is_few = not is_packed and len(files) <= FEW_ITEMS and sum(file.size for file in files) <= FEW_BYTES
    with transaction.atomic():
        batch = _start(access, tags=list(tags), files=stored)
        request_job(READ_FEW if is_few else READ_MANY, str(batch.pk))
    return batch


@transaction.atomic
def add_links(access: Access, typed: Sequence[str], tags: Sequence[str] = (), *, stars: int | None = None) -> Batch:
    """The batch has one item for each link, in order. A link that the library already has is not fetched again."""
    batch = _start(access, tags=list(tags), stars=stars)
    items = record(batch, list(map(link, typed)))
    if waiting := sum(item.state == State.WAITING for item in items):
        request_job(READ_FEW if waiting <= FEW_ITEMS else READ_MANY, str(batch.pk))
    return batch


def _start(access: Access, **fields: object) -> Batch:
    return Batch.objects.create(library=access.library, user=access.user, shared_by=access.sharer, **fields)


def record(batch: Batch, entries: Sequence[Entry]) -> list[BatchItem]:
    """Add what was found in the batch's files, or typed into it."""
    items = [
        BatchItem(batch=batch, name=one_line(each.name)[-TITLE_LENGTH:], address=each.address, tags=each.tags)
        for each in entries
    ]
    known = _already_there(batch, [item.address for item in items])
    for item in items:
        if document := known.get(address_key(item.address)):
            item.state, item.document = State.DUPLICATE, document
    _settle(batch, items, entries)
    return BatchItem.objects.bulk_create(items)


def record_fetched(batch: Batch, item: BatchItem, entry: Entry) -> None:
    # A page may differ a little each time that it is fetched.
    if document := _already_there(batch, [item.address]).get(address_key(item.address)):
        item.state, item.document, entry = State.DUPLICATE, document, Entry(item.name)
    _settle(batch, [item], [entry])
    item.save()


def linked_documents(batch: Batch) -> QuerySet[Document]:
    """Those whose link need not be fetched again. Another student may have pasted anything under a link."""
    return batch.library.documents.filter(Q(shared_by=None) | Q(shared_by=batch.shared_by)).exclude(address_key="")


def _already_there(batch: Batch, addresses: Sequence[str]) -> dict[str, Document]:
    there = linked_documents(batch).filter(address_key__in=map(address_key, addresses)).only("address_key", "library")
    return {document.address_key: document for document in there}


def _settle(batch: Batch, items: Sequence[BatchItem], entries: Sequence[Entry]) -> None:
    readable, texts = [], []
    for item, entry in zip(items, entries, strict=True):
        if entry.problem:
            item.state, item.problem = State.FAILED, entry.problem
        elif entry.text:
            readable.append(item)
            texts.append(replace(entry.text, tags=[*entry.text.tags, *item.tags, *batch.tags], address=item.address))
    for item, (document, is_new) in zip(
        readable, add_texts(batch.library, texts, shared_by=batch.shared_by), strict=True
    ):
        item.state, item.document = State.ADDED if is_new else State.DUPLICATE, document
    if batch.stars and items[0].document:
        rate(learner_of(batch.user), items[0].document, batch.stars)


@transaction.atomic
def add_pasted(access: Access, text: Text) -> tuple[Document, bool]:
    """Text that stands in for a page which could not be fetched takes the rating that waited for that page."""
    document, is_new = add_texts(access.library, [text], shared_by=access.sharer)[0]
    failed = BatchItem.objects.filter(batch__library=access.library, batch__user=access.user, state=State.FAILED)
    if text.address and (item := failed.filter(address=text.address).select_related("batch").last()):
        item.state, item.problem, item.document = State.DUPLICATE, "", document
        _settle(item.batch, [item], [Entry(item.name)])
        item.save()
    return document, is_new


def undo(batch: Batch) -> None:
    """Remove the documents that the batch added, a few at a time, and stop it."""
    own = batch.library.documents.filter(shared_by=batch.shared_by)
    added = own.filter(batch_items__batch=batch, batch_items__state=State.ADDED).values_list("pk", flat=True)
    while True:
        with transaction.atomic():
            some = list(added[:REMOVED_AT_ONCE])
            remove_documents(batch.library, Document.objects.filter(pk__in=some))
            if len(some) < REMOVED_AT_ONCE:
                batch.delete()
                return
        time.sleep(PAUSE_SECONDS)


def delete_files(instance: Batch, **signal: object) -> None:
    for _, path in instance.files:
        transaction.on_commit(partial(default_storage.delete, path))
