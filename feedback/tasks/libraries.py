"""What the jobs on a library share."""

from collections.abc import Iterator, Sequence
from uuid import UUID

from eduadapt.jobs.running import Run
from feedback.difficulty import Documents, Model
from feedback.models import (
    Difficulty,
    Document,
    Library,
    Placement,
    TopicSet,
    TopicWords,
)
from feedback.queries.learnt import pack
from feedback.topics import TopicModel

READ_AT_ONCE = 100


def library_of(run: Run) -> Library | None:
    return Library.objects.filter(pk=UUID(run.subject)).first()


def lock(library: Library) -> None:
    Library.objects.select_for_update(no_key=True).get(pk=library.pk)


def ids_in(library: Library) -> list[int]:
    return sorted(library.documents.values_list("pk", flat=True))


def texts_of(ids: Sequence[int]) -> Iterator[dict[int, str]]:
    """A few at a time by rising id, without any that were removed meanwhile."""
    for start in range(0, len(ids), READ_AT_ONCE):
        some = Document.objects.filter(pk__in=ids[start : start + READ_AT_ONCE]).order_by("pk")
        yield dict(some.values_list("pk", "text"))


def topic_model(topic_set_id: UUID) -> TopicModel | None:
    stored = TopicWords.objects.filter(topic_set=topic_set_id).first()
    return TopicModel.from_bytes(stored.arrays) if stored else None


def store_topics(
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
