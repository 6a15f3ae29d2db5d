"""Copy a course's library and reading lists, without ratings and without anything that students shared."""

from collections.abc import Sequence
from uuid import UUID, uuid4

from django.db.models import Exists, OuterRef

from eduadapt.courses.copies import Copying, duplicate, duplicate_rows
from eduadapt.jobs.services import request_job
from feedback.difficulty import Model
from feedback.models import (
    Difficulty,
    Document,
    Library,
    ListedText,
    OntologyFile,
    Placement,
    ReadingList,
    Tag,
    TopicWords,
)
from feedback.queries.learnt import TRAIN_TOPICS, no_documents, pack
from feedback.services.reading_lists import texts_changed

COPY_LIBRARY = "feedback.copy_library"
# Indexing their words for search takes about a tenth of a second, in which nobody else can write to SQLite.
COPIED_AT_ONCE = 150


def copy_reading(copying: Copying) -> None:
    """The lists have their texts at once. The worker brings the rest of a large library."""
    if not (source := Library.objects.filter(course=copying.source).first()):
        return
    target = duplicate(source, course=copying.target)
    target.save()
    ids = teachers_documents(copying.source.pk)
    listed = ListedText.objects.filter(document__library=source).values_list("document", flat=True)
    copies = copy_documents([*ids[:COPIED_AT_ONCE], *listed], target)
    ontologies = source.ontology_files.filter(is_published=True).values_list("pk", flat=True)
    duplicate_rows(OntologyFile, ["id", "library"], ((uuid4(), target.pk, pk) for pk in ontologies))
    for original in ReadingList.objects.filter(activity__course=copying.source).select_related("activity"):
        copy = ReadingList.objects.create(activity=copying.activity(original.activity))
        texts = [copies[each] for each in original.texts.values_list("document", flat=True) if each in copies]
        ListedText.objects.bulk_create(ListedText(reading_list=copy, document_id=each) for each in texts)
        texts_changed(copy)
    if copies:
        _hand_down_names(source, target)
        request_job(COPY_LIBRARY if len(copies) < len(ids) else TRAIN_TOPICS, str(target.pk))


def teachers_documents(course_id: UUID) -> list[int]:
    return sorted(Document.objects.filter(library__course=course_id, shared_by=None).values_list("pk", flat=True))


def copy_documents(ids: Sequence[int], target: Library) -> dict[int, int]:
    """With their tags, and without those that `target` has. Return the new ids by the old."""
    Library.objects.select_for_update(no_key=True).get(pk=target.pk)
    there = target.documents.filter(fingerprint=OuterRef("fingerprint"))
    wanted = Document.objects.filter(~Exists(there), pk__in=ids, shared_by=None)
    originals = dict(wanted.order_by("pk").values_list("fingerprint", "pk"))
    duplicate_rows(Document, ["library"], ((target.pk, pk) for pk in originals.values()))
    made = target.documents.filter(fingerprint__in=list(originals)).values_list("fingerprint", "pk")
    copies = {originals[key]: pk for key, pk in made}
    tags = Tag.objects.filter(document__in=list(copies)).values_list("document", "pk")
    duplicate_rows(Tag, ["document"], ((copies[document], pk) for document, pk in tags))
    return copies


def _hand_down_names(source: Library, target: Library) -> None:
    """Training passes each name on to the most similar new topic. The old terms may be students', so none is shown."""
    words = TopicWords.objects.filter(topic_set__library=source).select_related("topic_set").first()
    if words is None or not any(words.topic_set.names):
        return
    count = len(words.topic_set.names)
    topic_set = duplicate(words.topic_set, library=target, trained_on=0, terms=[[]] * count)
    topic_set.save()
    TopicWords.objects.create(topic_set=topic_set, arrays=words.arrays)
    Placement.objects.create(topic_set=topic_set, arrays=pack(no_documents(count)))
    Difficulty.objects.create(topic_set=topic_set, arrays=Model.untrained(count).to_bytes())
