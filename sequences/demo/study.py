"""A study that last year's classes and two of this year's have finished, and whose rule now leads a third."""

import random
from collections.abc import Iterable
from datetime import datetime

from eduadapt.courses.models import Activity, Assignment, Course
from eduadapt.courses.services.assigning import assign
from eduadapt.courses.simulation import FRIDAY, MONDAY, THIS_WEEK, SimulatedStudent, Term
from eduadapt.jobs.running import run_waiting_jobs
from sequences.demo.units import UNITS
from sequences.models import Completion, ImportedScore, PublishedRule, Study
from sequences.queries.findings import findings_of
from sequences.queries.participants import Participant, participants_of
from sequences.services.allocating import hand_out, override
from sequences.services.analysing import ANALYSE, request_analysis
from sequences.services.rules import publish_rule
from sequences.services.steps import advance
from sequences.services.studies import add_unit, create_study, set_handouts

Stage = ImportedScore.Stage
ORDERS = [(1, 2, 3, 4), (4, 1, 2, 3), (3, 2, 1, 4), (2, 3, 4, 1)]
FIRST_WEEK = 4
# Invented, to give the analysis something to find. It says nothing about real students.
EFFECTS = {"Sensing": {"C1": 2, "C2": 9}, "Intuition": {"C1": 3, "C3": 9}}
USUAL_GAIN, NOISE, ABSENT = 9, 6, 0.04


def build(term: Term, questionnaire: Activity) -> None:
    course, chance = term.course, random.Random(8 + bool(term.earlier))
    study = Study.objects.get(activity__course=course) if term.earlier else _write(course, questionnaire)
    Activity.objects.filter(pk=study.pk).update(created_at=term.at(FIRST_WEEK, MONDAY, 7))
    # The demo's own student is in the last group, and has the units still to read.
    last = term.visitor and term.visitor.enrolment.group
    assign(study.activity, [Assignment(group=group) for group in course.groups.all() if group != last])
    _run(term, study, chance)
    if last:
        request_analysis(study)
        run_waiting_jobs(ANALYSE)
        if findings := findings_of(study):
            publish_rule(study, findings, PublishedRule.Method.EVIDENCE, findings.evidence.rule.handouts, explores=True)
        Assignment.objects.create(activity=study.activity, group=last)
        _take_pretest(study, term.group(last.name), term.at(THIS_WEEK - 1, MONDAY), chance)
        hand_out(study, seed=2)


def _write(course: Course, questionnaire: Activity) -> Study:
    study = create_study(course, "Ratio and proportion")
    for title, text in UNITS.items():
        add_unit(study, title, text.strip())
    set_handouts(study, ORDERS)
    study.questionnaire, study.has_measures = questionnaire, True
    study.save()
    study.traits.set(course.traits.filter(source=questionnaire, is_sensitive=False))
    return study


def _run(term: Term, study: Study, chance: random.Random) -> None:
    began, ended, simulated = term.at(FIRST_WEEK, MONDAY), term.at(FIRST_WEEK + 1, FRIDAY), term.by_learner
    _take_pretest(study, [simulated[each.learner.pk] for each in participants_of(study)], began, chance)
    hand_out(study, seed=1)
    chosen_for = chance.choice(participants_of(study))
    override(chosen_for, next(each for each in study.handouts.all() if each.code != _code_of(chosen_for)))
    students, units = participants_of(study), list(study.units.all())
    Completion.objects.bulk_create(
        Completion(unit=unit, learner=each.learner, created_at=ended) for each in students for unit in units
    )
    ImportedScore.objects.bulk_create(
        ImportedScore(
            study=study, learner=each.learner, stage=Stage.POSTTEST, percent=_posttest(each, chance), created_at=ended
        )
        for each in students
        if chance.random() > ABSENT
    )
    advance(study)
    Study.objects.filter(pk=study.pk).update(handed_out_at=began)
    study.allocations.update(created_at=began)
    study.activity.results.update(known_at=ended)


def _take_pretest(study: Study, students: Iterable[SimulatedStudent], at: datetime, chance: random.Random) -> None:
    ImportedScore.objects.bulk_create(
        ImportedScore(
            study=study,
            learner_id=each.learner_id,
            stage=Stage.PRETEST,
            percent=_mark(chance.gauss(44 + 11 * each.levels[FIRST_WEEK], 10)),
            created_at=at,
        )
        for each in students
    )


def _posttest(student: Participant, chance: random.Random) -> float:
    style = "Sensing" if "sensing" in student.levels.get("Learning style", "").lower() else "Intuition"
    return _mark((student.pretest or 0) + chance.gauss(USUAL_GAIN + EFFECTS[style].get(_code_of(student), 0), NOISE))


def _code_of(student: Participant) -> str:
    return student.allocation.handout.code if student.allocation else ""


def _mark(percent: float) -> float:
    """The tests are out of 50."""
    return min(max(2 * round(percent / 2), 0), 100)
