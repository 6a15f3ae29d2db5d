"""Questionnaires' single items, for charting and comparing a class. Unlike traits, they feed no model."""

from collections import Counter
from collections.abc import Iterator
from functools import partial

from django.urls import reverse

from eduadapt import registry
from eduadapt.courses.models import Course
from eduadapt.courses.names import key
from eduadapt.portraits.facts import Facts, Kind, Measure, Said, facts_of
from sequences.models.questionnaires import AGREEMENT, Item, Questionnaire


def questions_of(course: Course) -> Iterator[registry.Questions]:
    found = Questionnaire.objects.filter(activity__course=course).select_related("activity")
    for each in found.order_by("activity__created_at"):
        link = reverse("sequences:questionnaire_results", args=[each.pk])
        answers = None if each.is_anonymous else partial(_answers, each)
        yield registry.Questions(str(each.activity.lineage), each.activity.title, link, answers)


def _answers(questionnaire: Questionnaire) -> Iterator[Facts]:
    replies = list(questionnaire.replies.values_list("learner", "answers", "finished_at"))
    agreement = tuple(map(str, AGREEMENT))
    seen: Counter[str] = Counter()
    for item in questionnaire.items.exclude(kind=Item.Kind.TEXT):
        is_likert, place = item.kind == Item.Kind.LIKERT, item.key
        # A copy's items have other ids, so they meet by their wording.
        seen[wording := key(item.text)] += 1
        measure = Measure(
            f"item:{seen[wording]}:{wording}",
            item.text,
            questionnaire.activity.title,
            Kind.NUMBER if item.kind == Item.Kind.NUMBER else Kind.CATEGORY,
            agreement if is_likert else tuple(item.options),
        )
        said = [
            Said(learner, agreement[int(answer) - 1] if is_likert else answer, finished_at)
            for learner, answers, finished_at in replies
            if finished_at and (answer := answers.get(place)) is not None
        ]
        yield from facts_of(questionnaire.pk, [(measure, said)])
