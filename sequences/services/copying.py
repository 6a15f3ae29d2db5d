"""Copy questionnaires, traits and studies, without anyone's answers."""

from django.db import transaction

from assessment.services.copying import copy_quiz
from eduadapt.courses.copies import Copying, duplicate
from eduadapt.courses.models import Activity, Course
from sequences.models import Handout, Study, Trait, UnitFile
from sequences.models.questionnaires import Item, Questionnaire, Scale
from sequences.queries.scoring import Layout
from sequences.services.questionnaires import refresh


def copy_for_new_term(copying: Copying) -> None:
    for trait in copying.source.traits.all():
        _trait_in(copying.target, trait)
    in_course = {"activity__course": copying.source}
    for questionnaire in Questionnaire.objects.filter(**in_course).order_by("activity__created_at"):
        _copy_questionnaire(questionnaire, copying)
    for study in Study.objects.filter(**in_course):
        _copy_study(study, copying)


@transaction.atomic
def copy_questionnaire(questionnaire: Questionnaire, course: Course) -> Questionnaire:
    """A draft with the same questions and scales."""
    return _copy_questionnaire(questionnaire, Copying(questionnaire.activity.course, course))


@transaction.atomic
def copy_study(study: Study, course: Course) -> Study:
    """The same study for another course, with tests of its own. It keeps the series, so that their results pool."""
    return _copy_study(study, Copying(study.activity.course, course))


def _copy_questionnaire(questionnaire: Questionnaire, copying: Copying) -> Questionnaire:
    activity = copying.activity(questionnaire.activity)
    if made := Questionnaire.objects.filter(pk=activity.pk).first():
        return made
    layout, copy = Layout(questionnaire), duplicate(questionnaire, activity=activity, is_closed=False)
    copy.save(force_insert=True)
    scales: dict[int | None, Scale] = {
        scale.pk: duplicate(scale, questionnaire=copy, trait=None, part_of=None) for scale in layout.scales
    }
    Scale.objects.bulk_create(scales.values())
    for scale in layout.scales:
        scales[scale.pk].part_of = scales.get(scale.part_of_id)
    Scale.objects.bulk_update(scales.values(), ["part_of"])
    Item.objects.bulk_create(
        duplicate(item, questionnaire=copy, trait=None, scale=scales.get(item.scale_id)) for item in layout.items
    )
    refresh(copy)
    return copy


def _copy_study(study: Study, copying: Copying) -> Study:
    copy = duplicate(
        study,
        activity=copying.activity(study.activity),
        questionnaire=study.questionnaire and _copy_questionnaire(study.questionnaire.questionnaire, copying).activity,
        pretest=study.pretest and _copy_test(study.pretest, copying),
        posttest=study.posttest and _copy_test(study.posttest, copying),
        handed_out_at=None,
    )
    copy.save(force_insert=True)
    for unit in study.units.prefetch_related("files"):
        twin = duplicate(unit, study=copy)
        twin.save(force_insert=True)
        UnitFile.objects.bulk_create(duplicate(each, unit=twin) for each in unit.files.all())
    Handout.objects.bulk_create(duplicate(each, study=copy) for each in study.handouts.all())
    twins = {trait: _trait_in(copying.target, trait) for trait in study.traits.all()}
    # The teacher chose a sensitive trait only if it was marked so where they ticked it.
    copy.traits.set(twin for trait, twin in twins.items() if trait.is_sensitive or not twin.is_sensitive)
    return copy


def _copy_test(activity: Activity, copying: Copying) -> Activity:
    copy_quiz(activity.quiz, copying)
    return copying.activity(activity)


def _trait_in(course: Course, trait: Trait) -> Trait:
    """Its namesake there, made if missing. A questionnaire that gives it becomes its source."""
    twin = course.traits.filter(name__iexact=trait.name).first() or duplicate(trait, course=course, source=None)
    twin.save()
    return twin
