"""Train a library's topics."""

from collections.abc import Iterator, Sequence

import numpy as np

from eduadapt.jobs.running import Run
from eduadapt.jobs.services import request_job
from feedback.difficulty import MEASURES, Documents
from feedback.difficulty.readability import measure
from feedback.models import (
    BackgroundText,
    Library,
    TopicSet,
)
from feedback.queries.learnt import PLACE, learnt_about, no_documents, rows_in
from feedback.queries.links import SORT_LINKS
from feedback.services import learning
from feedback.tasks.learners import Learners, last_rating_in
from feedback.tasks.libraries import READ_AT_ONCE, ids_in, library_of, lock, store_topics, texts_of, topic_model
from feedback.topics import match_topics
from feedback.topics.recognition import language_of
from feedback.topics.training import fit

LANGUAGE_SAMPLE = 30


def train_topics(run: Run) -> None:
    """Everything is worked out first. One transaction then switches the topics, the mixtures and the learner models."""
    if not (library := library_of(run)):
        return
    _notice_language(run, library)
    before = learnt_about(library)
    old_topics = topic_model(before.topic_set_id) if before.topic_set_id else None
    is_measured = old_topics is not None and old_topics.language == library.language
    measured = before.documents if is_measured else no_documents(1)
    ids: list[int] = []
    readability: list[Sequence[float]] = []

    def texts() -> Iterator[str]:
        for some in texts_of(ids_in(library)):
            for (pk, text), row in zip(some.items(), rows_in(measured, some), strict=True):
                ids.append(pk)
                readability.append(measured.readability[row] if row >= 0 else measure(text, library.language))
                yield text

    topics, mixtures = fit(
        texts(), library.language, background=_background(library), progress=lambda share: run.report(0.9 * share)
    )
    documents = Documents(np.array(ids, np.int64), np.array(readability).reshape(-1, len(MEASURES)), mixtures)
    learners = Learners.trained(library, documents)
    heirs = match_topics(old_topics, topics) if old_topics else [None] * topics.topics
    words = topics.to_bytes()
    with run.publishing():
        lock(library)
        # A teacher may have named a topic meanwhile.
        old = TopicSet.objects.select_for_update().filter(library=library).first()
        names = [old.names[former] if old and former is not None else "" for former in heirs]
        if old:
            old.delete()
        learners.store(store_topics(library, topics, words, documents, names))
        # For whatever arrived during training.
        request_job(PLACE, run.subject)
        if last_rating_in(library) != learners.last_rating:
            learning.rating_changed(library)
        for links in library.link_lists.all():
            request_job(SORT_LINKS, str(links.pk))


def _notice_language(run: Run, library: Library) -> None:
    """Nobody is asked for a new library's language. Read as English, any other has no topics, and is all too hard."""
    if library.language != "en":
        return
    ids = ids_in(library)
    sample = ids[:: len(ids) // LANGUAGE_SAMPLE + 1]
    found = language_of((text for some in texts_of(sample) for text in some.values()), library.language)
    if found != library.language:
        with run.publishing():
            Library.objects.filter(pk=library.pk, language=library.language).update(language=found)
        library.refresh_from_db()


def _background(library: Library) -> Iterator[str]:
    texts = BackgroundText.objects.filter(corpus__language=library.language, corpus__is_published=True)
    yield from texts.order_by("pk").values_list("text", flat=True).iterator(READ_AT_ONCE)
