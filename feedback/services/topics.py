"""Name a library's topics, and tie its documents to the course's own."""

from collections.abc import Iterable
from uuid import UUID

from eduadapt.courses.models import Topic
from feedback.models import Library, Tag, TopicSet
from feedback.queries.course_topics import tagged


def name_topics(topic_set_id: UUID, names: list[str]) -> bool:
    """False if training has replaced these topics."""
    return bool(TopicSet.objects.filter(pk=topic_set_id).update(names=names))


def tag_documents(library: Library, document_ids: Iterable[int], name: str) -> None:
    there = set(library.documents.values_list("pk", flat=True)) - set(tagged(library, [name])[name])
    Tag.objects.bulk_create(Tag(document_id=each, name=name) for each in there.intersection(document_ids))


def follow_renaming(instance: Topic, **signal: object) -> None:
    """Documents are tied to a topic by its name, so their tags change with it."""
    old = instance.pk and Topic.objects.filter(pk=instance.pk).values_list("name", flat=True).first()
    if old and old != instance.name and (library := Library.objects.filter(course=instance.course_id).first()):
        documents = tagged(library, [old])[old]
        tags = Tag.objects.filter(document__in=documents).values_list("pk", "name")
        Tag.objects.filter(pk__in=[pk for pk, name in tags if name.casefold() == old.casefold()]).delete()
        tag_documents(library, documents, instance.name)
