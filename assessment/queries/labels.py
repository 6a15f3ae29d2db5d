"""Names and topics, which belong to a question rather than to a version of it."""

from collections import defaultdict

from assessment.models import Question
from assessment.queries.sheets import Sheet
from eduadapt.courses.models import Topic


def labels_of(sheet: Sheet) -> list[str]:
    """Return each question's name, made unique, since it heads a column in uploads and exports."""
    names = dict(Question.objects.filter(items__version=sheet.version).values_list("pk", "name"))
    labels: dict[str, str] = {}
    for item in sheet.items:
        label, repeat = names[item.question_id], 1
        while label.casefold() in labels:
            repeat += 1
            label = f"{names[item.question_id]} ({repeat})"
        labels[label.casefold()] = label
    return list(labels.values())


def topics_of(sheet: Sheet) -> dict[Topic, list[int]]:
    """Return the indexes of each topic's questions."""
    index_of = {item.question_id: index for index, item in enumerate(sheet.items)}
    tags = Question.topics.through.objects.filter(question__items__version=sheet.version)
    topics = defaultdict(list)
    for tag in tags.select_related("topic").order_by("topic__name"):
        topics[tag.topic].append(index_of[tag.question_id])
    return dict(topics)
