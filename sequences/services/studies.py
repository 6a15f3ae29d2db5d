"""Make a study, and choose its units and their orders."""

import uuid
from collections.abc import Sequence

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Max, Q
from django.urls import reverse
from django.utils.translation import gettext as _

from eduadapt import limits
from eduadapt.courses.models import Activity, Course
from sequences.experiments.orders import Orders
from sequences.models import Allocation, Handout, Study, Unit
from sequences.services.allocating import lock

STUDY = "study"


@transaction.atomic
def create_study(course: Course, title: str) -> Study:
    study_id = uuid.uuid4()
    link = reverse("sequences:study", args=[study_id])
    study = Study.objects.create(
        activity=Activity.objects.create(id=study_id, course=course, kind=STUDY, title=title, link=link)
    )
    _note_obstacle(study)
    return study


def units_are_fixed(study: Study) -> bool:
    """Classes can be compared only if they had the same units."""
    return Allocation.objects.filter(study__series=study.series).exists()


@transaction.atomic
def add_unit(study: Study, title: str, text: str = "") -> Unit:
    """The orders picked so far are dropped, since they lack it."""
    _before_changing_units(study)
    if study.units.count() >= limits.MAX_STUDY_UNITS:
        raise ValidationError(_("A study can have at most %(most)d units.") % {"most": limits.MAX_STUDY_UNITS})
    number = (study.units.aggregate(last=Max("number"))["last"] or 0) + 1
    return Unit.objects.create(study=study, number=number, title=title, text=text)


@transaction.atomic
def delete_unit(unit: Unit) -> None:
    study = unit.study
    _before_changing_units(study)
    study.constraints = [pair for pair in study.constraints if unit.number not in pair]
    study.save(update_fields=["constraints"])
    unit.delete()


def _before_changing_units(study: Study) -> None:
    lock(study)
    if units_are_fixed(study):
        raise ValidationError(_("Students already hold handouts, so units can be edited but not added or deleted."))
    set_handouts(study, [])


@transaction.atomic
def set_handouts(study: Study, orders: Sequence[Sequence[int]]) -> list[Handout]:
    """Make these orders of unit numbers its handouts. An order has the same code throughout the series."""
    lock(study)
    wanted = list(dict.fromkeys(map(tuple, orders)))
    numbers = list(study.units.values_list("number", flat=True))
    if study.allocations.exists():
        raise ValidationError(_("Students already hold these handouts, so the orders can no longer change."))
    if len(wanted) > limits.MAX_STUDY_HANDOUTS:
        raise ValidationError(_("A study can have at most %(most)d handouts.") % {"most": limits.MAX_STUDY_HANDOUTS})
    if any(sorted(order) != numbers for order in wanted):
        raise ValidationError(_("An order must name each unit once."))
    if not all(map(Orders(numbers, study.constraints).allows, wanted)):
        raise ValidationError(_("That order puts a unit before one that must come first."))
    study.handouts.all().delete()
    known = {tuple(each.order): each.number for each in Handout.objects.filter(study__series=study.series)}
    for order in wanted:
        known.setdefault(order, max(known.values(), default=0) + 1)
    handouts = Handout.objects.bulk_create(Handout(study=study, number=known[each], order=each) for each in wanted)
    _note_obstacle(study)
    return handouts


@transaction.atomic
def set_constraints(study: Study, pairs: Sequence[Sequence[int]]) -> int:
    """Each pair of unit numbers says "the first before the second". Returns how many picked orders that drops."""
    constraints = [list(pair) for pair in dict.fromkeys(map(tuple, pairs))]
    orders = Orders(list(study.units.values_list("number", flat=True)), constraints)
    if orders.count == 0:
        raise ValidationError(_("That contradicts the other conditions: no order could meet them all."))
    study.constraints = constraints
    picked = [handout.order for handout in study.handouts.all()]
    kept = set_handouts(study, list(filter(orders.allows, picked)))
    study.save(update_fields=["constraints"])
    return len(picked) - len(kept)


def _note_obstacle(study: Study) -> None:
    study.activity.obstacle = "" if study.handouts.exists() else _("Write its units and pick their orders first.")
    study.activity.save(update_fields=["obstacle"])


@transaction.atomic
def delete_study(study: Study) -> None:
    lock(study)
    if study.allocations.exists():
        raise ValidationError(_("Students hold its handouts, so it cannot be deleted. You can make it a draft again."))
    if study.scores.exists():
        raise ValidationError(_("It has imported scores. Remove those first, or make it a draft again."))
    study.activity.delete()


def keep_tests_of_studies(activity: Activity) -> None:
    """Without its test, a study would let students past that step, which no restoring could undo."""
    if study := Study.objects.filter(Q(pretest=activity) | Q(posttest=activity)).first():
        message = _("The study “%(study)s” uses this quiz. Choose another test there first.")
        raise ValidationError(message % {"study": study})
