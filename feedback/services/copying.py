"""Copy a course's library and reading lists, without ratings and without anything that students shared."""

from uuid import uuid4

from eduadapt.courses.copies import Copying, duplicate, duplicate_rows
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
from feedback.queries.learnt import no_documents, pack
from feedback.services import learning
from feedback.services.reading_lists import texts_changed


def copy_reading(copying: Copying) -> None:
    if not (source := Library.objects.filter(course=copying.source).first()):
        return
    target = duplicate(source, course=copying.target)
    target.save()
    originals = dict(source.documents.filter(shared_by=None).order_by("pk").values_list("fingerprint", "pk"))
    duplicate_rows(Document, ["library"], ((target.pk, pk) for pk in originals.values()))
    copies = {originals[key]: pk for key, pk in target.documents.values_list("fingerprint", "pk")}
    tags = Tag.objects.filter(document__library=source).values_list("document", "pk")
    duplicate_rows(Tag, ["document"], ((copies[document], pk) for document, pk in tags if document in copies))
    ontologies = source.ontology_files.filter(is_published=True).values_list("pk", flat=True)
    duplicate_rows(OntologyFile, ["id", "library"], ((uuid4(), target.pk, pk) for pk in ontologies))
    for original in ReadingList.objects.filter(activity__course=copying.source).select_related("activity"):
        copy = ReadingList.objects.create(activity=copying.activity(original.activity))
        texts = original.texts.filter(document__shared_by=None).values_list("document", flat=True)
        ListedText.objects.bulk_create(ListedText(reading_list=copy, document_id=copies[each]) for each in texts)
        texts_changed(copy)
    if copies:
        _hand_down_names(source, target)
        learning.retrain(target)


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
