"""Gather every study of a series into one trial."""

from dataclasses import dataclass
from uuid import UUID

from eduadapt.bulk_reading import read_instances
from sequences.experiments import Student, Trial
from sequences.experiments.trial import in_order
from sequences.models import Allocation, Handout, Study, Trait
from sequences.queries.participants import participants_of

DRAWN = (Allocation.How.RANDOM, Allocation.How.EXPLORING)


@dataclass(frozen=True)
class Pool:
    trial: Trial
    counts: dict[str, int]  # of the courses and classes that have posttests, and of the posttests that are estimates


def pool_of(series: UUID) -> Pool | None:
    """None until someone who holds a handout has a posttest."""
    live = Study.objects.filter(series=series, activity__course__deleted_at=None)
    studies = list(live.exclude(allocations=None).select_related("activity"))
    given = Allocation.objects.filter(study__in=studies).order_by("created_at", "pk")
    latest = {(each.study_id, each.learner_id): each for each in read_instances(given)}
    handouts = Handout.objects.filter(study__in=studies).in_bulk()
    everyone = (each for study in studies for each in participants_of(study))
    held = [(each, allocation) for each in everyone if (allocation := latest.get((each.study.pk, each.learner_id)))]
    # A student who takes the study twice counts where they first finished it: after that they know the units.
    held.sort(key=lambda pair: (pair[0].posttest is None, pair[1].created_at, pair[1].pk))
    students: dict[UUID, Student] = {}
    classes, estimates = set(), 0
    for each, allocation in held:
        if each.learner_id in students:
            continue
        # The group at the time of the draw, since a teacher may regroup students by their handouts afterwards.
        class_ = (each.study.activity.course_id, allocation.group_id)
        students[each.learner_id] = Student(
            handouts[allocation.handout_id].code,
            each.levels,
            each.pretest,
            each.posttest,
            class_,
            randomised=allocation.how in DRAWN,
            chances=allocation.chances or None,
        )
        if each.posttest is not None:
            classes.add(class_)
            estimates += each.posttest_is_estimate
    if not classes:
        return None
    codes = in_order({handout.code for handout in handouts.values()})
    traits: dict[str, list[str]] = {}
    for trait in Trait.objects.filter(studies__in=studies).order_by("name", "pk"):
        traits.setdefault(trait.name, []).extend(trait.levels)
    counts = {"courses": len({course for course, _group in classes}), "classes": len(classes), "estimates": estimates}
    return Pool(Trial.from_students(students.values(), codes, traits), counts)
