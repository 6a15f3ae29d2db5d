"""Take a study to the next class."""

from collections.abc import Iterable

from django.db import transaction

from eduadapt.courses.models import Assignment, Course, Group
from sequences.models import Study, Trait
from sequences.models.questionnaires import Questionnaire
from sequences.services.ready_made import copy_questionnaire
from sequences.services.steps import advance
from sequences.services.studies import copy_study, lock


@transaction.atomic
def start_groups(study: Study, groups: Iterable[Group]) -> None:
    lock(study)
    for group in groups:
        Assignment.objects.get_or_create(activity=study.activity, group=group)
    advance(study)


@transaction.atomic
def start_in_course(study: Study, course: Course) -> Study:
    """A draft with the same questionnaire and traits, which the rule asks for by name."""
    lock(study)
    if earlier := Study.objects.filter(series=study.series, activity__course=course).first():
        return earlier
    copy = copy_study(study, course)
    if questionnaire := Questionnaire.objects.filter(activity=study.questionnaire_id).first():
        copy.questionnaire = copy_questionnaire(questionnaire, course).activity
        copy.save(update_fields=["questionnaire"])
    for trait in study.traits.all():
        same = {"levels": trait.levels, "is_sensitive": trait.is_sensitive}
        copy.traits.add(Trait.objects.get_or_create(course=course, name=trait.name, defaults=same)[0])
    return copy
