"""Names and topics, which belong to a question rather than to a version of it."""

from collections import defaultdict
from uuid import UUID

from assessment.models import Question
from assessment.queries.sheets import Sheet
from eduadapt.courses.models import Topic


def labels_by_question(*sheets: Sheet) -> dict[UUID, str]:
    """Return each entry's name, made unique, since it heads a column in uploads and exports."""
    names = dict(
        Question.objects.filter(items__version__in=[sheet.version for sheet in sheets]).values_list("pk", "name")
    )
    labels: dict[UUID, str] = {}
    taken: set[str] = set()
    for item in {item.question_id: item for sheet in sheets for item in sheet.entries}.values():
        label, repeat = names[item.question_id], 1
        while label.casefold() in taken:
            repeat += 1
            label = f"{names[item.question_id]} ({repeat})"
        taken.add(label.casefold())
        labels[item.question_id] = label
    return labels


def labels_of(sheet: Sheet) -> list[str]:
    """Return the names of the questions that count."""
    labels = labels_by_question(sheet)
    return [labels[item.question_id] for item in sheet.items]


def topics_by_question(sheet: Sheet) -> dict[UUID, list[Topic]]:
    tags = Question.topics.through.objects.filter(question__items__version=sheet.version)
    topics = defaultdict(list)
    for tag in tags.select_related("topic").order_by("topic__name"):
        topics[tag.question_id].append(tag.topic)
    return topics


def topics_of(sheet: Sheet) -> dict[Topic, list[int]]:
    """Return the indexes of each topic's questions that count, by the topic's name."""
    tagged, topics = topics_by_question(sheet), defaultdict(list)
    for index, item in enumerate(sheet.items):
        for topic in tagged[item.question_id]:
            topics[topic].append(index)
    return dict(sorted(topics.items(), key=lambda pair: pair[0].name))
