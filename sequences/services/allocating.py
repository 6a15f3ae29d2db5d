"""Give students their handouts."""

from collections import defaultdict
from collections.abc import Collection
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from eduadapt.courses.models import Assignment
from eduadapt.courses.services.assigning import assign
from sequences.experiments import assignment
from sequences.models import Allocation, Handout, Study
from sequences.queries.participants import Participant, participants_of
from sequences.services.analysing import request_analysis
from sequences.services.rules import chances_by_rule


def lock(study: Study) -> None:
    """Make others who change the study wait, and read what they changed."""
    study.handed_out_at = Study.objects.select_for_update(no_key=True).get(pk=study.pk).handed_out_at


@transaction.atomic
def hand_out(study: Study, *, seed: int | None = None) -> list[Allocation]:
    """Give a handout to everyone who has none, and from now on to late joiners. A draft goes to the whole course."""
    lock(study)
    if not study.handouts.exists():
        raise ValidationError(_("Pick the orders first."))
    if study.handed_out_at is None:
        if not study.activity.assignments.exists():
            assign(study.activity, [Assignment()])
        study.handed_out_at = timezone.now()
        study.save(update_fields=["handed_out_at"])
    return allocate(study, seed=seed)


@transaction.atomic
def allocate(study: Study, learner_ids: Collection[UUID] | None = None, *, seed: int | None = None) -> list[Allocation]:
    """Draw for these students, or all, unless they hold a handout or are past the posttest that it could affect."""
    lock(study)
    everyone = participants_of(study)
    waiting = [each for each in everyone if each.allocation is None and not each.has_taken_posttest]
    if learner_ids is not None:
        waiting = [each for each in waiting if each.learner_id in learner_ids]
    if not waiting:
        return []
    handouts = {each.code: each for each in study.handouts.all()}
    chances, how = chances_by_rule(study, waiting) or (None, Allocation.How.RANDOM)
    drawn = []
    # The analysis compares students within a class, so each class is balanced by itself.
    classes, earlier = defaultdict(list), defaultdict(list)
    for place, each in enumerate(waiting):
        classes[each.group].append(place)
    for each in everyone:
        if each.allocation and each.allocation.how == Allocation.How.RANDOM:
            earlier[each.group].append(each.allocation.handout.code)
    for number, (group, places) in enumerate(classes.items()):
        draws = assignment.assign(
            list(handouts),
            [waiting[place].pretest for place in places],
            earlier=earlier[group],
            chances=chances and [chances[place] for place in places],
            seed=None if seed is None else seed + number,
        )
        drawn += [
            Allocation(
                study=study,
                learner_id=waiting[place].learner_id,
                group=group,
                handout=handouts[draw.handout],
                how=how,
                chances=draw.chances,
            )
            for place, draw in zip(places, draws, strict=True)
        ]
    return Allocation.objects.bulk_create(drawn)


@transaction.atomic
def override(student: Participant, handout: Handout) -> None:
    """The teacher's own choice. The draw that it replaces stays on record."""
    lock(student.study)
    if student.allocation is None or student.allocation.handout != handout:
        how = Allocation.How.TEACHER
        student.study.allocations.create(learner=student.learner, group=student.group, handout=handout, how=how)
        if student.has_taken_posttest:
            request_analysis(student.study)
