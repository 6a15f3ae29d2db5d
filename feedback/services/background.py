"""Import and remove background corpora. One is read first, and used only once an administrator has seen the result."""

import hashlib
from functools import partial

from django.core.exceptions import ValidationError
from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction
from django.utils.translation import gettext as _

from eduadapt.jobs.services import request_job
from feedback.models import BackgroundCorpus, CorpusFile
from feedback.services import learning

READ_CORPUS = "feedback.read_corpus"


def stage_corpus(file: "File[bytes]", language: str) -> BackgroundCorpus:
    digest = hashlib.sha256(file.read()).hexdigest()
    if CorpusFile.objects.filter(digest=digest, corpus__language=language).exists():
        raise ValidationError(_("This file is already in the list."))
    corpus = BackgroundCorpus(name=(file.name or "")[-200:], language=language)
    source = CorpusFile(corpus=corpus, digest=digest)
    default_storage.save(source.path, file)
    with transaction.atomic():
        corpus.save()
        source.save()
        request_job(READ_CORPUS, str(corpus.pk))
    return corpus


@transaction.atomic
def publish_corpus(corpus: BackgroundCorpus) -> None:
    if BackgroundCorpus.objects.filter(pk=corpus.pk, file__is_read=True, is_published=False).update(is_published=True):
        learning.background_changed(corpus.language)


@transaction.atomic
def remove_corpus(corpus: BackgroundCorpus) -> None:
    corpus.delete()
    if corpus.is_published:
        learning.background_changed(corpus.language)


def delete_corpus_file(instance: CorpusFile, **signal: object) -> None:
    transaction.on_commit(partial(default_storage.delete, instance.path))
