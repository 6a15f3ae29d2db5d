"""Place new documents among a library's present topics."""

from collections.abc import Sequence
from uuid import uuid4

import numpy as np

from eduadapt.jobs.running import Run
from eduadapt.jobs.services import request_job
from feedback.difficulty import MEASURES, Documents
from feedback.difficulty.readability import measure
from feedback.models import (
    Library,
    Placement,
    TopicSet,
)
from feedback.queries.learnt import PLACE, joined, learnt_about, no_documents, only, pack, training_job
from feedback.services import learning
from feedback.tasks.libraries import ids_in, library_of, lock, store_topics, texts_of, topic_model
from feedback.topics import TopicModel
from feedback.topics.inference import infer
from feedback.topics.training import fit

# After this many the job queues again, so that a large import holds up no other short job.
PLACED_PER_TURN = 400
# Topics are trained again when the library has grown by this share.
GROWTH = 0.1


def place_documents(run: Run) -> None:
    """Give new documents their readability and their mixture of the present topics, and drop those that are gone."""
    if not (library := library_of(run)):
        return
    topic_set = current_topics(run, library)
    learnt, ids = learnt_about(library), ids_in(library)
    topics = topic_model(topic_set.pk)
    if topics is None or learnt.topic_set_id != topic_set.pk:
        return  # Training has just switched the topics, and has asked for this job again.
    old = learnt.documents
    missing = np.setdiff1d(ids, old.ids).tolist()
    parts: list[Documents] = [only(old, np.isin(old.ids, ids))]
    for texts in texts_of(missing[:PLACED_PER_TURN]):
        parts.append(place(topics, list(texts), list(texts.values())))
    arrays = pack(joined(*parts))
    with run.publishing():
        if not Placement.objects.filter(topic_set=topic_set).update(version=uuid4(), arrays=arrays):
            return
        if len(missing) > PLACED_PER_TURN:
            request_job(PLACE, run.subject)
        elif len(ids) > topic_set.trained_on * (1 + GROWTH) and not _is_being_replaced(topic_set):
            learning.retrain(library, delay=learning.DOCUMENTS_DELAY if topic_set.trained_on else 0)


def _is_being_replaced(topic_set: TopicSet) -> bool:
    """Then the training will ask for documents to be placed again, and growth is judged against its result."""
    job = training_job(topic_set.library)
    return job is not None and job.is_running and job.start_at > topic_set.trained_at


def place(topics: TopicModel, ids: Sequence[int], texts: Sequence[str]) -> Documents:
    readability = np.array([measure(text, topics.language) for text in texts]).reshape(-1, len(MEASURES))
    return Documents(np.array(ids, np.int64), readability, infer(topics, texts))


def current_topics(run: Run, library: Library) -> TopicSet:
    """Until the first training there is one topic with no words, so that texts are placed by their wording."""
    if found := TopicSet.objects.filter(library=library).first():
        return found
    blank, _ = fit([], library.language)
    with run.publishing():
        lock(library)
        found = TopicSet.objects.filter(library=library).first()
        return found or store_topics(library, blank, blank.to_bytes(), no_documents(1), [""])
