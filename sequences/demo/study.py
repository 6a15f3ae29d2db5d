"""A study that last year's classes and two of this year's have finished, and whose rule now leads a third."""

import random
from collections.abc import Iterable
from datetime import timedelta
from uuid import UUID

from django.db import transaction
from django.utils import timezone

from eduadapt.accounts.models import Learner
from eduadapt.courses.models import Activity, Assignment, Course, Enrolment, Group
from eduadapt.jobs.running import run_waiting_jobs
from sequences.demo.units import UNITS
from sequences.models import Completion, ImportedScore, PublishedRule, Study, TraitValue
from sequences.queries.findings import findings_of
from sequences.queries.participants import Participant, participants_of
from sequences.services.allocating import hand_out, override
from sequences.services.analysing import request_analysis
from sequences.services.copying import copy_study
from sequences.services.rules import publish_rule
from sequences.services.steps import advance
from sequences.services.studies import add_unit, create_study, set_handouts

Stage = ImportedScore.Stage
ORDERS = [(1, 2, 3, 4), (4, 1, 2, 3), (3, 2, 1, 4), (2, 3, 4, 1)]
PAST_CLASSES, CLASS_SIZE = "ABCDEF", 28
# Invented, to give the analysis something to find. It says nothing about real students.
EFFECTS = {"Sensing": {"C1": 2, "C2": 9}, "Intuition": {"C1": 3, "C3": 9}}
USUAL_GAIN, NOISE, ABSENT = 9, 6, 0.04


def build(course: Course, questionnaire: Activity) -> None:
    chance = random.Random(8)
    with transaction.atomic():
        study = _write(course, questionnaire)
        _run(_last_year(study, chance), chance)
        study.questionnaire = questionnaire
        study.save(update_fields=["questionnaire"])
        # The demo's own student is in 8B, and has the units still to read.
        Assignment.objects.bulk_create(
            Assignment(activity=study.activity, group=group) for group in course.groups.exclude(name="8B")
        )
        _run(study, chance)
        request_analysis(study)
    run_waiting_jobs()
    with transaction.atomic():
        if findings := findings_of(study):
            publish_rule(study, findings, PublishedRule.Method.EVIDENCE, findings.evidence.rule.handouts, explores=True)
        next_class = course.groups.get(name="8B")
        Assignment.objects.create(activity=study.activity, group=next_class)
        _take_pretest(study, next_class.enrolments.order_by("learner__name").values_list("learner", flat=True), chance)
        hand_out(study, seed=2)


def _write(course: Course, questionnaire: Activity) -> Study:
    study = create_study(course, "Ratio and proportion")
    for title, text in UNITS.items():
        add_unit(study, title, text.strip())
    set_handouts(study, ORDERS)
    study.has_measures = True
    study.save()
    study.traits.set(course.traits.filter(source=questionnaire, is_sensitive=False))
    return study


def _last_year(study: Study, chance: random.Random) -> Study:
    """Its students have no accounts, and their traits come from the school's records."""
    now, today = study.activity.course, timezone.localdate()
    course = Course.objects.create(
        title="Year 8 Mathematics, last year (demo)",
        starts_on=today - timedelta(weeks=58),
        ends_on=today - timedelta(weeks=18),
        time_zone=now.time_zone,
    )
    course.teachers.set(now.teachers.all())
    learners = []
    for letter in PAST_CLASSES:
        group = Group.objects.create(course=course, name=f"8{letter}")
        members = Learner.objects.bulk_create(
            Learner(name=f"Simulated former student {letter}{number:02}") for number in range(1, CLASS_SIZE + 1)
        )
        Enrolment.objects.bulk_create(Enrolment(course=course, learner=learner, group=group) for learner in members)
        learners += members
    earlier = copy_study(study, course)
    for trait in earlier.traits.all():
        TraitValue.objects.bulk_create(
            TraitValue(trait=trait, learner=learner, level=chance.choice(trait.levels)) for learner in learners
        )
    return earlier


def _run(study: Study, chance: random.Random) -> None:
    _take_pretest(study, [each.learner.pk for each in participants_of(study)], chance)
    hand_out(study, seed=1)
    chosen_for = chance.choice(participants_of(study))
    override(chosen_for, next(each for each in study.handouts.all() if each.code != _code_of(chosen_for)))
    students, units = participants_of(study), list(study.units.all())
    Completion.objects.bulk_create(Completion(unit=unit, learner=each.learner) for each in students for unit in units)
    ImportedScore.objects.bulk_create(
        ImportedScore(study=study, learner=each.learner, stage=Stage.POSTTEST, percent=_posttest(each, chance))
        for each in students
        if chance.random() > ABSENT
    )
    advance(study)


def _take_pretest(study: Study, learner_ids: Iterable[UUID], chance: random.Random) -> None:
    ImportedScore.objects.bulk_create(
        ImportedScore(study=study, learner_id=learner, stage=Stage.PRETEST, percent=_mark(chance.gauss(48, 13)))
        for learner in learner_ids
    )


def _posttest(student: Participant, chance: random.Random) -> float:
    style = "Sensing" if "sensing" in student.levels.get("Learning style", "").lower() else "Intuition"
    return _mark((student.pretest or 0) + chance.gauss(USUAL_GAIN + EFFECTS[style].get(_code_of(student), 0), NOISE))


def _code_of(student: Participant) -> str:
    return student.allocation.handout.code if student.allocation else ""


def _mark(percent: float) -> float:
    """The tests are out of 50."""
    return min(max(2 * round(percent / 2), 0), 100)
