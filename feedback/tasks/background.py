"""Read the file of a background corpus."""

import time
from collections.abc import Iterator
from contextlib import closing
from itertools import islice

from django.conf import settings
from django.core.files.storage import default_storage

from eduadapt import limits
from eduadapt.jobs.running import Run
from feedback.models import BackgroundText, CorpusFile
from feedback.services.background import delete_corpus_file
from feedback.services.batches import PAUSE_SECONDS
from feedback.tasks.batches import WRITTEN_AT_ONCE
from feedback.texts.plain import fingerprint, one_line
from feedback.texts.problems import Problem
from feedback.texts.reading import Reader


def read_corpus(run: Run) -> None:
    waiting = CorpusFile.objects.filter(corpus__pk=run.subject, is_read=False)
    if not (source := waiting.select_related("corpus").first()):
        return
    with run.publishing():
        # What an interrupted try has left.
        source.corpus.texts.all().delete()
    with closing(Reader(settings.CODE_PAGE)) as reader:
        texts = _texts(run, source, reader)
        while some := list(islice(texts, WRITTEN_AT_ONCE)):
            with run.publishing():
                if not waiting.select_for_update().exists():
                    return
                BackgroundText.objects.bulk_create(BackgroundText(corpus=source.corpus, text=text) for text in some)
            time.sleep(PAUSE_SECONDS)
    with run.publishing():
        waiting.update(is_read=True, left_out=source.left_out)
        delete_corpus_file(source)


def _texts(run: Run, source: CorpusFile, reader: Reader) -> Iterator[str]:
    """Each text once. What gives none is noted in `source`."""
    with default_storage.open(source.path) as file:
        content = file.read()
    deadline, seen = time.monotonic() + limits.MAX_BATCH_SECONDS, set()
    for number, entry in enumerate(reader.read(source.corpus.name, content)):
        run.report(reader.progress)
        if number >= limits.MAX_BATCH_DOCUMENTS or time.monotonic() > deadline:
            source.left_out.insert(0, [one_line(entry.name), Problem.TOO_MANY])
            return
        if not entry.text:
            source.left_out.append([one_line(entry.name), entry.problem or Problem.EMPTY])
        elif (key := fingerprint(entry.text.body)) not in seen:
            seen.add(key)
            yield entry.text.body
