"""Finished classes for tests of a study's findings."""

import random

from eduadapt.accounts.models import Learner
from eduadapt.courses.models import Assignment, Enrolment, Group
from eduadapt.jobs.models import Job
from eduadapt.jobs.running import run_job
from sequences.models import ImportedScore, Trait, TraitValue
from sequences.queries.findings import findings_of
from sequences.services.allocating import hand_out
from sequences.services.analysing import ANALYSE, request_analysis

STYLES = ["Pictures", "Words"]


def add_class(study, name, size):
    """A group with a Style each, in turn. The study is not assigned to it."""
    course = study.activity.course
    group = Group.objects.create(course=course, name=name)
    learners = Learner.objects.bulk_create(Learner(name=f"{name} pupil {number:03}") for number in range(size))
    Enrolment.objects.bulk_create(Enrolment(course=course, learner=learner, group=group) for learner in learners)
    trait, _is_new = Trait.objects.get_or_create(course=course, name="Style", defaults={"levels": STYLES})
    study.traits.add(trait)
    styles = {learner.pk: STYLES[place % 2] for place, learner in enumerate(learners)}
    TraitValue.objects.bulk_create(TraitValue(trait=trait, learner_id=pk, level=style) for pk, style in styles.items())
    return group, styles


def simulate_class(study, name, size, gain):
    """`gain` takes a handout's code and a style, and gives None for a student who misses the posttest."""
    group, styles = add_class(study, name, size)
    chance = random.Random(name)
    pretests = {learner: chance.uniform(30, 60) for learner in styles}
    _score(study, "pretest", pretests)
    Assignment.objects.create(activity=study.activity, group=group)
    allocations = hand_out(study, seed=0)
    gains = {each.learner_id: gain(each.handout.code, styles[each.learner_id]) for each in allocations}
    sat = {learner: points for learner, points in gains.items() if points is not None}
    _score(study, "posttest", {pk: pretests[pk] + points + chance.gauss(0, 4) for pk, points in sat.items()})
    return allocations


def _score(study, stage, percents):
    ImportedScore.objects.bulk_create(
        ImportedScore(study=study, learner_id=pk, stage=stage, percent=percent) for pk, percent in percents.items()
    )


def analysed(study):
    request_analysis(study, delay=0)
    assert run_job(Job.objects.get(kind=ANALYSE, subject=study.series, state="waiting").pk, ["test"])
    return findings_of(study)


def second_is_best(code, style):
    return 20 if code == "C2" else 5


def by_style(code, style):
    return 20 if (code == "C1") == (style == "Pictures") else 5
