"""Place new documents, and train a library's topics and learner models."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from uuid import UUID, uuid4

import numpy as np
from django.db.models import Max

from eduadapt import registry
from eduadapt.jobs.running import Run
from eduadapt.jobs.services import request_job
from feedback.difficulty import MEASURES, Documents, Model, Network, Ratings
from feedback.difficulty.comparison import FEWEST_RATINGS, compare
from feedback.difficulty.network_training import train_networks
from feedback.difficulty.privacy import train_for_class
from feedback.difficulty.readability import measure
from feedback.models import (
    Accuracy,
    BackgroundText,
    Difficulty,
    Document,
    LearnerNetwork,
    Library,
    Placement,
    Rating,
    TopicSet,
    TopicWords,
)
from feedback.queries.learnt import PLACE, joined, learnt_about, no_documents, only, pack, rows_in, training_job
from feedback.queries.links import SORT_LINKS
from feedback.queries.ratings import current_ratings
from feedback.services import learning
from feedback.topics import TopicModel, match_topics
from feedback.topics.inference import infer
from feedback.topics.recognition import language_of
from feedback.topics.training import fit

READ_AT_ONCE = 100
# After this many the job queues again, so that a large import holds up no other short job.
PLACED_PER_TURN = 400
# Topics are trained again when the library has grown by this share.
GROWTH = 0.1
LANGUAGE_SAMPLE = 30


def place_documents(run: Run) -> None:
    """Give new documents their readability and their mixture of the present topics, and drop those that are gone."""
    if not (library := _library(run)):
        return
    topic_set = current_topics(run, library)
    learnt, ids = learnt_about(library), _ids(library)
    topics = topic_model(topic_set.pk)
    if topics is None or learnt.topic_set_id != topic_set.pk:
        return  # Training has just switched the topics, and has asked for this job again.
    old = learnt.documents
    missing = np.setdiff1d(ids, old.ids).tolist()
    parts: list[Documents] = [only(old, np.isin(old.ids, ids))]
    for texts in _texts(missing[:PLACED_PER_TURN]):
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
        _lock(library)
        found = TopicSet.objects.filter(library=library).first()
        return found or _store_topics(library, blank, blank.to_bytes(), no_documents(1), [""])


def topic_model(topic_set_id: UUID) -> TopicModel | None:
    stored = TopicWords.objects.filter(topic_set=topic_set_id).first()
    return TopicModel.from_bytes(stored.arrays) if stored else None


def train_topics(run: Run) -> None:
    """Everything is worked out first. One transaction then switches the topics, the mixtures and the learner models."""
    if not (library := _library(run)):
        return
    _notice_language(run, library)
    before = learnt_about(library)
    old_topics = topic_model(before.topic_set_id) if before.topic_set_id else None
    is_measured = old_topics is not None and old_topics.language == library.language
    measured = before.documents if is_measured else no_documents(1)
    ids: list[int] = []
    readability: list[Sequence[float]] = []

    def texts() -> Iterator[str]:
        for some in _texts(_ids(library)):
            for (pk, text), row in zip(some.items(), rows_in(measured, some), strict=True):
                ids.append(pk)
                readability.append(measured.readability[row] if row >= 0 else measure(text, library.language))
                yield text

    topics, mixtures = fit(
        texts(), library.language, background=_background(library), progress=lambda share: run.report(0.9 * share)
    )
    documents = Documents(np.array(ids, np.int64), np.array(readability).reshape(-1, len(MEASURES)), mixtures)
    learners = _Learners.trained(library, documents)
    heirs = match_topics(old_topics, topics) if old_topics else [None] * topics.topics
    words = topics.to_bytes()
    with run.publishing():
        _lock(library)
        # A teacher may have named a topic meanwhile.
        old = TopicSet.objects.select_for_update().filter(library=library).first()
        names = [old.names[former] if old and former is not None else "" for former in heirs]
        if old:
            old.delete()
        learners.store(_store_topics(library, topics, words, documents, names))
        # For whatever arrived during training.
        request_job(PLACE, run.subject)
        if _last_rating(library) != learners.last_rating:
            learning.rating_changed(library)
        for links in library.link_lists.all():
            request_job(SORT_LINKS, str(links.pk))


def _notice_language(run: Run, library: Library) -> None:
    """Nobody is asked for a new library's language. Read as English, any other has no topics, and is all too hard."""
    if library.language != "en":
        return
    ids = _ids(library)
    sample = ids[:: len(ids) // LANGUAGE_SAMPLE + 1]
    found = language_of((text for some in _texts(sample) for text in some.values()), library.language)
    if found != library.language:
        with run.publishing():
            Library.objects.filter(pk=library.pk, language=library.language).update(language=found)
        library.refresh_from_db()


def train_learners(run: Run) -> None:
    if not (library := _library(run)):
        return
    learnt = learnt_about(library)
    if learnt.topic_set_id is None:
        return  # The first training is still to come.
    learners = _Learners.trained(library, learnt.documents)
    with run.publishing():
        _lock(library)
        # Topics that were switched meanwhile brought learner models of their own.
        if topic_set := TopicSet.objects.filter(pk=learnt.topic_set_id).first():
            learners.store(topic_set)
        # Here rather than at each rating, so that a class's ratings share one refresh of its portraits.
        if library.course_id:
            registry.announce_facts(library.course_id)


@dataclass(frozen=True)
class _Learners:
    model: Model
    networks: dict[UUID, Network]
    accuracy: dict[str, object]
    last_rating: int | None

    @classmethod
    def trained(cls, library: Library, documents: Documents) -> "_Learners":
        last_rating = _last_rating(library)
        standing = current_ratings().filter(document__in=library.documents.values("pk")).order_by("pk")
        rated = list(standing.values_list("learner", "document", "stars", "at"))
        numbers: dict[UUID, int] = {}
        ratings = Ratings.of(
            (numbers.setdefault(learner, len(numbers)), row, stars, at.timestamp())
            for (learner, _, stars, at), row in zip(rated, rows_in(documents, (each[1] for each in rated)), strict=True)
            if row >= 0 and stars
        )
        networks = train_networks(documents, ratings) if library.method == Library.Method.NETWORK else {}
        comparison = compare(documents, ratings)
        return cls(
            train_for_class(documents, ratings),
            {learner: networks[number] for learner, number in numbers.items() if number in networks},
            {
                "ratings": len(ratings),
                "raters": len(numbers),
                "needed": FEWEST_RATINGS,
                "comparison": comparison and asdict(comparison),
            },
            last_rating,
        )

    def store(self, topic_set: TopicSet) -> None:
        Difficulty.objects.filter(topic_set=topic_set).update(version=uuid4(), arrays=self.model.to_bytes())
        Accuracy.objects.update_or_create(topic_set=topic_set, defaults=self.accuracy)
        topic_set.networks.all().delete()
        # A learner may have been erased meanwhile.
        raters = Rating.objects.filter(document__library=topic_set.library_id).values_list("learner", flat=True)
        LearnerNetwork.objects.bulk_create(
            LearnerNetwork(topic_set=topic_set, learner_id=learner, weights=self.networks[learner].to_json())
            for learner in (self.networks.keys() & set(raters.distinct()) if self.networks else ())
        )


def _store_topics(
    library: Library, topics: TopicModel, words: bytes, documents: Documents, names: list[str]
) -> TopicSet:
    topic_set = TopicSet.objects.create(
        library=library,
        language=topics.language,
        trained_on=len(documents.ids),
        terms=topics.salient_terms(),
        names=names,
    )
    TopicWords.objects.create(topic_set=topic_set, arrays=words)
    Placement.objects.create(topic_set=topic_set, arrays=pack(documents))
    Difficulty.objects.create(topic_set=topic_set, arrays=Model.untrained(topics.topics).to_bytes())
    return topic_set


def _library(run: Run) -> Library | None:
    return Library.objects.filter(pk=UUID(run.subject)).first()


def _lock(library: Library) -> None:
    Library.objects.select_for_update(no_key=True).get(pk=library.pk)


def _ids(library: Library) -> list[int]:
    return sorted(library.documents.values_list("pk", flat=True))


def _last_rating(library: Library) -> int | None:
    last: int | None = Rating.objects.filter(document__library=library).aggregate(last=Max("pk"))["last"]
    return last


def _texts(ids: Sequence[int]) -> Iterator[dict[int, str]]:
    """A few at a time by rising id, without any that were removed meanwhile."""
    for start in range(0, len(ids), READ_AT_ONCE):
        some = Document.objects.filter(pk__in=ids[start : start + READ_AT_ONCE]).order_by("pk")
        yield dict(some.values_list("pk", "text"))


def _background(library: Library) -> Iterator[str]:
    texts = BackgroundText.objects.filter(corpus__language=library.language, corpus__is_published=True)
    yield from texts.order_by("pk").values_list("text", flat=True).iterator(READ_AT_ONCE)
